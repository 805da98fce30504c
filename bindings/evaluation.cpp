#include "binding.hpp"
#include "riemetric/evaluation/ranking.hpp"
#include "riemetric/evaluation/verification.hpp"

RIEMETRIC_CHOICE(AveragePrecision, "average_precision")

namespace riemetric::bindings {

void bind_evaluation(nb::module_& module) {
  bind_record<RocCurve>(module, "RocCurve");
  bind_record<VerificationScores>(module, "VerificationScores");
  define(module, "evaluate_verification", &evaluate_verification, "distances"_a, "same"_a,
         "folds"_a);

  bind_record<RankingOptions>(module, "RankingOptions");
  bind_record<RankingScores>(module, "RankingScores");
  define(module, "evaluate_ranking",
         [](const FeatureView& distances, Labels query_ids, Labels gallery_ids,
            Labels query_cameras, Labels gallery_cameras, const RankingOptions& options) {
           return evaluate_ranking(distances, {query_ids, query_cameras},
                                   {gallery_ids, gallery_cameras}, options);
         });
}

}  // namespace riemetric::bindings
