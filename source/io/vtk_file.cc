#include "io/vtk_file.h"

#include <jiban/base/text.h>

#include <boost/beast/core/detail/base64.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <zlib.h>

#include <array>

namespace jiban::vtk {

namespace {

std::string base64(const void *bytes, const std::size_t size) {
  std::string text(boost::beast::detail::base64::encoded_size(size), '=');
  boost::beast::detail::base64::encode(text.data(), bytes, size);
  return text;
}

/// One compressed block, after a header with its sizes.
template <typename T>
std::string data_array(const std::string &description, const std::vector<T> &values, const int level) {
  const uLong size = values.size() * sizeof(T);
  uLongf packed_size = compressBound(size);
  std::vector<unsigned char> packed(packed_size);
  compress2(packed.data(), &packed_size, reinterpret_cast<const Bytef *>(values.data()), size, level);
  const std::array<std::uint64_t, 4> sizes = {1, size, size, packed_size};
  return "<DataArray " + description + " format=\"binary\">\n" + base64(sizes.data(), sizeof(sizes)) +
         base64(packed.data(), packed_size) + "\n</DataArray>\n";
}

} // namespace

std::string file_header(const char *type) {
  return concat("<?xml version=\"1.0\"?>\n<VTKFile type=\"", type,
                R"(" version="1.0" byte_order="LittleEndian")",
                R"( header_type="UInt64" compressor="vtkZLibDataCompressor">)", '\n');
}

std::string attributes(const char *type, const std::string &name, const unsigned int n_components) {
  return concat("type=\"", type, "\" Name=\"", boost::property_tree::xml_parser::encode_char_entities(name),
                "\" NumberOfComponents=\"", n_components, '"');
}

std::string field(const std::string &name, const unsigned int n_components,
                  const std::vector<float> &values) {
  return data_array(attributes("Float32", name, n_components), values, Z_NO_COMPRESSION);
}

std::string field(const std::string &name, const std::vector<std::int32_t> &values) {
  return data_array(attributes("Int32", name, 1), values, Z_BEST_SPEED);
}

std::string Grid::encode() const {
  return concat(file_header("UnstructuredGrid"), "<UnstructuredGrid>\n<Piece NumberOfPoints=\"",
                points.size() / 3, "\" NumberOfCells=\"", types.size(), "\">\n<Points>\n",
                data_array(attributes("Float64", "points", 3), points, Z_BEST_SPEED), "</Points>\n<Cells>\n",
                field("connectivity", connectivity), field("offsets", offsets),
                data_array(attributes("UInt8", "types", 1), types, Z_BEST_SPEED), "</Cells>\n");
}

void write_grid(std::ostream &out, const std::string &encoded_grid, const std::string &point_fields,
                const std::string &cell_fields) {
  out << encoded_grid << "<CellData>\n"
      << cell_fields << "</CellData>\n<PointData>\n"
      << point_fields << "</PointData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
}

} // namespace jiban::vtk
