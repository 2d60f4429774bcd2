#include "study/suite_results.h"

#include "signal/target_spectrum.h"
#include "study/records.h"
#include "study/statistics.h"

#include <jiban/parallel/collective.h>

#include <boost/format.hpp>
#include <nlohmann/json.hpp>

namespace jiban {

namespace {

using SuiteJson = nlohmann::ordered_json;

/// What the suite's summary keeps of a record's.
SuiteJson describe_record(const SuiteJson &own) {
  SuiteJson entry = {{"scale", own.at("input_motion").at("scale")},
                     {"pga", 0},
                     {"peak_strain", nullptr},
                     {"resolved_frequency", own.at("resolved_frequency")}};
  for (const SuiteJson &receiver : own.at("receivers"))
    entry["pga"] = std::max(entry["pga"], receiver.at("pga"));
  for (const SuiteJson &layer : own.at("layers"))
    entry["peak_strain"] = std::max(entry["peak_strain"], layer.at("peak_strain"));
  if (own.contains("buildings"))
    entry["expected_damage"] = own["buildings"].at("expected_damage");
  return entry;
}

void print_records(std::ostream &log, const SuiteJson &records) {
  log << boost::format("\n%-24s %9s %12s %12s\n") % "Records" % "scale" % "PGA (m/s2)" % "peak strain";
  for (const SuiteJson &record : records) {
    const auto number = [&](const char *key) {
      return record.contains(key) && record[key].is_number()
                 ? (boost::format("%.3g") % record[key].get<double>()).str()
                 : "-";
    };
    log << boost::format("  %-22s %9s %12s %12s%s\n") % record["name"].get<std::string>() % number("scale") %
               number("pga") % number("peak_strain") % (record["failure"].is_null() ? "" : "  failed");
  }
}

} // namespace

void report_suite(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                  const std::vector<SuiteRecord> &records, const std::vector<std::string> &failures,
                  ResultsFolder &folder) {
  constexpr std::array methods = {"nonlinear", "equivalent linear", "linear"};
  SuiteJson json = {{"program", invocation.program},
                    {"version", JIBAN_VERSION},
                    {"failure", nullptr},
                    {"suite",
                     {{"method", methods[static_cast<unsigned int>(settings.soil_method)]},
                      {"profiles", settings.variation.profiles},
                      {"vs_sigma", settings.variation.vs_sigma},
                      {"target_periods", site.target ? SuiteJson(site.target->range) : SuiteJson()},
                      {"records", SuiteJson::array()}}},
                    {"maps", SuiteJson::array()}};
  std::string failure;
  for (std::size_t k = 0; k < records.size(); ++k)
    if (!failures[k].empty())
      failure += concat(failure.empty() ? "" : " ", about(records[k]), failures[k]);
  if (!failure.empty())
    json["failure"] = failure +=
        " The statistics are those of the other records. --resume runs only those that failed.";

  Warnings warnings = site.warnings;
  Statistics statistics(settings, site);
  on_first_rank(invocation.communicator, [&] {
    for (std::size_t k = 0; k < records.size(); ++k) {
      const std::string path = "records/" + records[k].folder;
      SuiteJson &entry = json["suite"]["records"].emplace_back(
          SuiteJson{{"name", records[k].name},
                    {"folder", path},
                    {"failure", failures[k].empty() ? SuiteJson() : SuiteJson(failures[k])}});
      if (!failures[k].empty())
        continue;
      const SuiteJson own = SuiteJson::parse(read_file(folder.path() / path / "summary.json"));
      entry.update(describe_record(own));
      for (const std::string &warning : own.at("warnings").get<Warnings>())
        if (std::find(site.warnings.begin(), site.warnings.end(), warning) == site.warnings.end())
          warnings.push_back(about(records[k]) + warning);
      statistics.records.push_back(folder.path() / path);
      statistics.maps.clear();
      for (const SuiteJson &map : own.at("maps"))
        statistics.maps.push_back({map.at("name"), map.at("unit"), map.at("description"), map.at("file"), 0});
    }
  });
  folder.reserve(statistics.file_names());
  folder.open([](const std::string &) { return true; });

  on_first_rank(invocation.communicator, [&] {
    for (const auto &[name, unit, description, file, largest] : statistics.write(folder))
      json["maps"].push_back(
          {{"name", name}, {"unit", unit}, {"description", description}, {"file", file}, {"max", largest}});
    const auto write = [&] {
      json["warnings"] = warnings;
      folder.write("summary.json", [&](std::ostream &out) {
        out << json.dump(2, ' ', false, SuiteJson::error_handler_t::replace) << '\n';
      });
    };
    write();
    if (const std::string trouble = settings.report ? write_html_report(folder.path()) : "";
        !trouble.empty()) {
      warnings.push_back(trouble);
      write();
    }
    print_records(invocation.log, json["suite"]["records"]);
    for (std::size_t k = site.warnings.size(); k < warnings.size(); ++k)
      invocation.log << "Warning: " << warnings[k] << '\n';
    invocation.log << "Results   " << folder.path().string() << std::endl;
    if (std::error_code ignored;
        settings.report && std::filesystem::exists(folder.path() / "report.html", ignored))
      invocation.log << "Report    " << (folder.path() / "report.html").string() << std::endl;
  });
  if (!failure.empty())
    throw RunError(failure);
}

} // namespace jiban
