#include "riemetric/storage/model_file.hpp"

namespace riemetric {
namespace {

const Stored* search(const Stored& stored, std::string_view type) {
  const Stored* found = nullptr;
  if (const auto* object = std::get_if<Stored::Object>(&stored.value)) {
    if (object->type == type) return &stored;
    for (const char* field : {"model_", "steps", "items"}) {
      if (found == nullptr && object->fields.contains(field)) found = search(stored[field], type);
    }
  } else if (const auto* list = std::get_if<Stored::List>(&stored.value)) {
    for (const Stored& item : *list) found = found == nullptr ? search(item, type) : found;
  }
  return found;
}

}  // namespace

const Stored& find_model(const Stored& estimator, std::string_view type) {
  const Stored* model = search(estimator, type);
  if (model == nullptr) fail("it holds no ", type, "; check which estimator was saved");
  return *model;
}

ReidentifierModel load_reidentifier(const std::filesystem::path& path) {
  return load_model<ReidentifierModel>(path, "ReidentifierModel");
}

Stored as_estimator(const ReidentifierModel& model) {
  return {Stored::Object{"Reidentifier", {{"model_", to_stored(model, "ReidentifierModel")}}}};
}

}  // namespace riemetric
