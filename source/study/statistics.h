#pragma once

#include <jiban/output/surface_maps.h>
#include <jiban/study/site.h>

namespace jiban {

/// The folder `statistics` of a suite, which doc/study.md describes. It comes from the records' files, a row
/// at a time, so neither a resumed run nor the number of records makes any difference. It works on the
/// calling rank.
class Statistics {
public:
  /// The arguments must outlive it.
  Statistics(const SiteSettings &settings, const Site &site) : settings(settings), site(site) {}

  std::vector<std::string> file_names() const;

  /// Returns the maps. Throws RunError.
  std::vector<SurfaceMaps::Written> write(const ResultsFolder &folder) const;

  std::vector<std::filesystem::path> records; ///< The folders of those that are finished.
  std::vector<SurfaceMaps::Written> maps;     ///< Those that each of them has.

private:
  /// Where spectra and profiles come from in a record's folder, and where their statistics go.
  struct Branch {
    std::string source, target;
  };

  std::vector<Branch> branches() const;
  std::vector<std::string> demand_files() const;
  void write_spectra(const ResultsFolder &folder, const Branch &branch, const std::string &file) const;
  void write_profiles(const ResultsFolder &folder, const Branch &branch, const std::string &file) const;
  std::array<SurfaceMaps::Written, 2> write_maps(const ResultsFolder &folder,
                                                 const SurfaceMaps::Written &map) const;

  const SiteSettings &settings;
  const Site &site;
};

} // namespace jiban
