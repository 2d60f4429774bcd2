// The buildings of CityGML. GDAL takes the last geometry of each, which at level of detail 2 is a solid of
// bare links to the surfaces, and it skips those surfaces.

#include "geo/features.h"

#include <cpl_minixml.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cstring>

namespace jiban::geo {
namespace {

/// Calls visit(element) for the elements below a node, and goes into those for which it returns true.
template <typename Visit>
void for_elements(const CPLXMLNode &root, const Visit &visit) {
  std::vector<CPLXMLNode *> next = {root.psChild};
  while (!next.empty()) {
    CPLXMLNode *const node = next.back();
    next.pop_back();
    if (node == nullptr)
      continue;
    next.push_back(node->psNext);
    if (node->eType == CXT_Element && visit(*node))
      next.push_back(node->psChild);
  }
}

bool is_named(const CPLXMLNode &node, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), node.pszValue) != names.end();
}

/// The elements of these names, without those inside them.
std::vector<CPLXMLNode *> find_elements(const CPLXMLNode &root,
                                        std::initializer_list<std::string_view> names) {
  std::vector<CPLXMLNode *> found;
  for_elements(root, [&](CPLXMLNode &node) {
    if (is_named(node, names))
      found.push_back(&node);
    return !is_named(node, names) &&
           !is_named(node, {"address", "appearance", "outerBuildingInstallation", "interiorRoom"});
  });
  return found;
}

void add_polygons(const CPLXMLNode &root, OGRGeometryCollection &polygons) {
  for (CPLXMLNode *node : find_elements(root, {"Polygon", "Surface", "TriangulatedSurface"})) {
    // CityGML has three coordinates, and often says so only once, at its start.
    if (CPLGetXMLNode(node, "srsDimension") == nullptr)
      CPLCreateXMLNode(CPLCreateXMLNode(node, CXT_Attribute, "srsDimension"), CXT_Text, "3");
    if (OGRGeometry *const polygon = OGRGeometry::FromHandle(OGR_G_CreateFromGMLTree(node)))
      polygons.addGeometryDirectly(polygon);
  }
}

/// The polygons that show best where a building meets the ground.
OGRGeometryCollection ground_plan(const CPLXMLNode &building, const OGRGeometryCollection &all) {
  for (const char *const source : {"lod0FootPrint", "GroundSurface", "lod1Solid", "lod0RoofEdge"}) {
    OGRGeometryCollection polygons;
    for (const CPLXMLNode *node : find_elements(building, {source}))
      add_polygons(*node, polygons);
    if (!polygons.IsEmpty())
      return polygons;
  }
  return all;
}

/// The elements that hold only text, and the generic attributes. Of a building's parts the largest counts.
std::map<std::string, Feature::Value> attributes_of(const CPLXMLNode &building) {
  std::map<std::string, Feature::Value> found;
  for_elements(building, [&](const CPLXMLNode &node) {
    const char *const generic =
        CPLGetXMLNode(&node, "value") ? CPLGetXMLValue(&node, "name", nullptr) : nullptr;
    const CPLXMLNode &holder = generic != nullptr ? *CPLGetXMLNode(&node, "value") : node;
    const Feature::Value attribute{0, trim(CPLGetXMLValue(&holder, nullptr, "")),
                                   unit_of_measure(CPLGetXMLValue(&holder, "uom", ""))};
    if (!attribute.text.empty()) {
      Feature::Value &known =
          found.try_emplace(generic != nullptr ? generic : node.pszValue, attribute).first->second;
      // PLATEAU writes 9999 for "unknown".
      const auto size = [](const std::string &text) {
        return text == "9999" ? 0 : to_number(text).value_or(0);
      };
      if (is_named(node, {"measuredHeight", "storeysAboveGround"}) && size(attribute.text) > size(known.text))
        known = attribute;
    }
    // The attributes of an assessment, such as the depth of a flood, are not the building's.
    return generic == nullptr && !STARTS_WITH(node.pszValue, "lod") &&
           !is_named(node, {"boundedBy", "boundary", "address", "appearance", "genericAttributeSet"});
  });
  return found;
}

bool is_citygml(GDALDataset &dataset) {
  if (!EQUAL(dataset.GetDriverName(), "GML"))
    return false;
  GDALOpenInfo info(dataset.GetDescription(), GA_ReadOnly);
  return info.TryToIngest(16'384) != 0 && info.pabyHeader != nullptr &&
         std::strstr(reinterpret_cast<const char *>(info.pabyHeader), "CityModel") != nullptr;
}

} // namespace

void read_citygml(const std::filesystem::path &file, GDALDataset &dataset, OGRLayer &layer, FieldRoles &roles,
                  Features &features) {
  if (!is_citygml(dataset))
    return;
  const CPLXMLTreeCloser tree(CPLParseXMLFile(dataset.GetDescription()));
  if (!tree)
    refuse(file, "cannot read the CityGML", gdal_reason(), ". Check that the file is complete.");
  CPLStripXMLNamespace(tree.get(), nullptr, TRUE);
  const CPLXMLNode document{CXT_Element, nullptr, nullptr, tree.get()};

  // Under its short code a system has east first, as GDAL has it; under a URN or a URL its own order.
  std::string system;
  for_elements(document, [&](const CPLXMLNode &node) {
    if (system.empty())
      system = CPLGetXMLValue(&node, "srsName", "");
    return system.empty();
  });
  OGRSpatialReference named;
  const OGRSpatialReference *reference = layer.GetSpatialRef();
  if (reference == nullptr &&
      (STARTS_WITH_CI(system.c_str(), "urn:ogc:") || STARTS_WITH_CI(system.c_str(), "EPSG:") ||
       system.find("opengis.net/def/crs") != std::string::npos) &&
      named.SetFromUserInput(system.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) ==
          OGRERR_NONE)
    reference = &named;
  features.stated = stated_projection(reference);
  const bool north_first = !features.stated.empty() && !STARTS_WITH_CI(system.c_str(), "EPSG:") &&
                           features.stated.data().reference.GetDataAxisToSRSAxisMapping().at(0) == 2;

  for (const CPLXMLNode *building : find_elements(document, {"Building"})) {
    Feature &feature = features.add(file);
    OGRGeometryCollection all;
    add_polygons(*building, all);
    OGRGeometryCollection plan = ground_plan(*building, all);
    if (north_first)
      plan.swapXY();
    set_shape(feature, &plan);
    feature.is_solid = true;

    const std::string id = CPLGetXMLValue(building, "id", "");
    roles.assign(feature, "gml_id", id);
    for (const auto &[name, attribute] : attributes_of(*building))
      roles.assign(feature, name, attribute.text, attribute.unit);
    OGREnvelope3D box;
    all.getEnvelope(&box);
    if (box.MaxZ > box.MinZ && !find_elements(*building, {"Solid", "RoofSurface", "WallSurface"}).empty())
      roles.assign(feature, "solid_height", concat(box.MaxZ - box.MinZ));
    feature.id = feature[Role::id].text.empty() ? id : feature[Role::id].text;
  }
  // Only the buildings are of interest, however many layers GDAL sees.
  if (!features.all.empty())
    features.warnings.clear();
}

} // namespace jiban::geo
