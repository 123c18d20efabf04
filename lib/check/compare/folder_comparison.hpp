#pragma once

#include "check/compare/case_results.hpp"

namespace seedreel {

/// Pairs the pictures in two folder trees by their relative paths, and compares each pair as one case. Other
/// files get a warning. Throws an InputError if neither folder has a picture.
CaseResults compare_folders(const Path& expected, const Path& actual, const Tolerance& tolerance,
                            const ReportPictures& pictures, int threads, Diagnostics& warnings);

/// Copies the actual pictures over the expected ones that fail or are missing. An expected picture that has
/// no partner stays, with a warning. One whose partner is damaged stays too, and still fails.
void update_expected(const Path& expected, const Path& actual, CaseResults& result, Diagnostics& warnings);

/// Returns the combined PSNR and SSIM of all the pairs whose two pictures have the same size.
Similarity overall_similarity(const CaseResults& result);

} // namespace seedreel
