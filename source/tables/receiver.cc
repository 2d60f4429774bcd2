#include "tables/file_stems.h"
#include "tables/table.h"

#include <jiban/tables/receiver.h>

#include <algorithm>

namespace jiban {
namespace {

constexpr std::size_t max_receivers = 10'000;

/// The checks that lists and tables share.
void check_receiver(const Receiver &receiver, const std::string &name_place, const std::string &depth_place,
                    FileStems &seen) {
  seen.add(receiver.name, name_place);
  if (receiver.depth < 0)
    refuse_at(depth_place, "the depth ", receiver.depth,
              " is negative. Give metres below the ground surface, or 0 for the surface.");
}

Receiver parse_entry(std::string_view entry, const std::string &place) {
  const std::string form =
      ". Write 'name: east, north, depth' with decimal points, and ';' between receivers.";
  const std::size_t colon = entry.find(':');
  if (colon == std::string_view::npos)
    refuse_at(place, "no ':' follows the name", form);
  const std::string_view position = entry.substr(colon + 1);
  if (std::count(position.begin(), position.end(), ',') != 2)
    refuse_at(place, "the position is not three numbers with commas between them", form);
  if (has_doubtful_comma(position))
    refuse_at(place, "a comma may group thousands or mark decimals. Write numbers without commas, "
                     "and a space after each comma between them.");

  std::vector<double> numbers;
  for (const std::string &piece : split(position, ',')) {
    const std::optional<double> number = to_number(piece);
    if (!number)
      refuse_at(place, excerpt(piece), " is not a finite number", form);
    numbers.push_back(*number);
  }
  return {trim(entry.substr(0, colon)), numbers[0], numbers[1], numbers[2]};
}

void check_angles(double longitude, double latitude, const std::string &place) {
  const auto in_range = [](double x, double y) { return x >= -180 && x <= 360 && y >= -90 && y <= 90; };
  if (!in_range(longitude, latitude))
    refuse_at(place, "longitude ", longitude, " and latitude ", latitude, " are out of range. ",
              in_range(latitude, longitude)
                  ? "The two columns seem to be swapped: exchange their names."
                  : "Give decimal degrees, or name the columns east and north for metres.");
}

} // namespace

std::string Receiver::file_stem() const {
  return FileStems().add(name, "Receiver");
}

bool is_receiver_list(const std::string &text) {
  // A list with a typing error must get the list's message, so only an extension outweighs its punctuation.
  return text.find_first_of(":,;") != std::string::npos && !has_file_extension(trim(text));
}

std::vector<Receiver> parse_receivers(const std::string &list) {
  std::vector<Receiver> receivers;
  FileStems seen;
  for (std::size_t begin = 0, end = 0; begin < list.size(); begin = end + 1) {
    end = std::min(list.find(';', begin), list.size());
    const std::string entry = trim(std::string_view(list).substr(begin, end - begin));
    if (entry.empty())
      continue;
    if (receivers.size() == max_receivers)
      throw InputError(concat("Output/Receivers: the list has more than the limit of ", max_receivers,
                              " entries. Shorten it."));
    const std::string place =
        concat("Output/Receivers, entry ", receivers.size() + 1, " (", excerpt(entry), ")");
    check_receiver(receivers.emplace_back(parse_entry(entry, place)), place, place, seen);
  }
  if (receivers.empty())
    throw InputError(
        "Output/Receivers: the list is empty. Write 'name: east, north, depth' for each receiver.");
  return receivers;
}

std::vector<Receiver> read_receivers(const std::filesystem::path &file) {
  const Table table = Table::of(
      file, {names::name, names::east, names::north, names::depth, names::longitude, names::latitude},
      max_receivers);
  // Beside longitude and latitude, x and y may be in any projection.
  const auto has_own_name = [&](const Quantity &quantity) {
    return table.find({quantity.name, quantity.dimension}).has_value();
  };
  const bool in_degrees = !(has_own_name(names::east) && has_own_name(names::north)) &&
                          (table.find(names::longitude) || table.find(names::latitude));
  const Quantity &first = in_degrees ? names::longitude : names::east,
                 &second = in_degrees ? names::latitude : names::north;
  table.require({{names::name}, {first}, {second}, {names::depth}});
  const Table::Field name = table.field(names::name), east = table.field(first), north = table.field(second),
                     depth = table.field(names::depth);
  if (table.n_rows() == 0)
    refuse_at(file, "the table has no rows. Add one for each receiver.");

  std::vector<Receiver> receivers;
  FileStems seen;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const Receiver receiver = {std::string(table.text(row, name)), table.number(row, east),
                               table.number(row, north), table.number(row, depth), in_degrees};
    if (in_degrees)
      check_angles(receiver.east, receiver.north, table.where(row));
    check_receiver(receivers.emplace_back(receiver), table.where(row, name), table.where(row, depth), seen);
  }
  return receivers;
}

} // namespace jiban
