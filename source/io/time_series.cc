#include "io/time_series.h"

#include <deal.II/base/utilities.h>

#include <iomanip>

namespace jiban {

std::string TimeSeries::stem(const std::size_t snapshot) const {
  return name + '_' + dealii::Utilities::int_to_string(snapshot, snapshot < 10000 ? 4 : 8);
}

std::vector<std::string> TimeSeries::file_names(const std::size_t n_snapshots) const {
  std::vector<std::string> names;
  if (n_snapshots > 0)
    names.push_back(name + ".pvd");
  for (std::size_t snapshot = 0; snapshot < n_snapshots; ++snapshot)
    names.push_back(file(snapshot));
  return names;
}

std::size_t TimeSeries::add(const double time) {
  times.push_back(time);
  return times.size() - 1;
}

void TimeSeries::write_list(const ResultsFolder &folder) {
  constexpr std::string_view end = "  </Collection>\n</VTKFile>\n";
  std::error_code ignored;
  const std::size_t first = std::filesystem::exists(folder.path() / (name + ".pvd"), ignored) ? n_listed : 0;
  n_listed = 0;
  const auto content = [&](std::ostream &out) {
    if (first == 0)
      out << "<?xml version=\"1.0\"?>\n<!-- A time series of Jiban -->\n"
             "<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n";
    else
      out.seekp(-std::streamoff(end.size()), std::ios::end);
    for (std::size_t snapshot = first; snapshot < times.size(); ++snapshot)
      out << "    <DataSet timestep=\"" << std::setprecision(12) << times[snapshot] << "\" file=\""
          << file(snapshot) << "\"/>\n";
    out << end;
  };
  folder.write(name + ".pvd", content, first == 0 ? std::ios::trunc : std::ios::in);
  n_listed = times.size();
}

void TimeSeries::serialize(Archive &archive, MPI_Comm communicator) {
  archive.values(name + " times", times);
  if (!times.empty() && dealii::Utilities::MPI::this_mpi_process(communicator) == 0)
    archive.file(name + ".pvd");
}

} // namespace jiban
