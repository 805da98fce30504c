// What the functions of a model assume of its fields. A file is held to this when it is read, so
// that no file leads them outside an array. Each throws InputError.
#pragma once

namespace riemetric {

struct DiscriminantModel;
struct GmmlModel;
struct ImageModel;
struct ManifoldBatch;
struct MdaModel;
struct PmlModel;
struct ReidentifierModel;
struct RmmlModel;
struct RmmlStatistics;
struct SetClassifierModel;
struct SpdmlModel;
struct XqdaModel;

void require_consistent(const DiscriminantModel& model);
void require_consistent(const GmmlModel& model);
void require_consistent(const ImageModel& model);
void require_consistent(const ManifoldBatch& points);
void require_consistent(const MdaModel& model);
void require_consistent(const PmlModel& model);
void require_consistent(const ReidentifierModel& model);
void require_consistent(const RmmlModel& model);
void require_consistent(const RmmlStatistics& statistics);
void require_consistent(const SetClassifierModel& model);
void require_consistent(const SpdmlModel& model);
void require_consistent(const XqdaModel& model);

}  // namespace riemetric
