#include "base/refusal.h"
#include "support/scratch_folder.h"

#include <jiban/base/text.h>
#include <jiban/soil/profile.h>

#include <boost/algorithm/string/erase.hpp>
#include <gmock/gmock.h>

#include <random>

namespace jiban {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;
using Cases = std::vector<std::pair<std::string, std::string>>;

/// All that a layer holds, to six digits.
std::string described(const Layer &layer) {
  std::string text = concat(layer.name, ' ', layer.thickness, ' ', layer.vs, ' ', layer.vp, ' ',
                            layer.density, ' ', layer.damping);
  if (layer.backbone)
    text += concat(" yields ", layer.backbone->hmax, ' ', layer.backbone->reference_strain);
  for (const auto &[name, value] :
       {std::pair{" bottom ", layer.bottom}, {" depth ", layer.depth}, {" p ", layer.damping_p}})
    text += value ? concat(name, *value) : "";
  for (const auto &[name, file] : {std::pair{" bottom ", layer.bottom_raster},
                                   {" depth ", layer.depth_raster},
                                   {" thickness ", layer.thickness_raster},
                                   {" curve ", layer.curve_file}})
    text += file.empty() ? "" : name + file.filename().string();
  return text + (layer.vp_is_assumed ? " assumed" : "");
}

std::string described(const Profile &profile) {
  std::string text;
  for (const Layer &layer : profile.layers)
    text += described(layer) + "; ";
  return text + described(profile.half_space);
}

class Profiles : public testing::Test {
protected:
  Profile read(const std::string &content) { return read_profile(folder.write("p.csv", content), warnings); }

  const std::string header = "name,thickness,vs,vp,density,damping,hmax,reference_strain,bottom,curve\n";
  const std::string rock = "\nrock,,900,2000,2300\n";
  ScratchFolder folder;
  Warnings warnings;
};

TEST_F(Profiles, EveryFormGivesTheSameLayers) {
  for (const std::string &content : std::vector<std::string>{
           header + "silt,4.5,140,650,1650,0.03,0.21,0.001\nmarl,12,350,1100,1950,0.01,0,0" + rock,
           header + "silt,4.5,140,650,1650,0.03,0.21,0.001,-4.5\nmarl,,350,1100,1950,0.01,0,,-16.5" + rock,
           "\uFEFFsep=;\r\nBorehole 7;;;\r\nName;Bottom (m);Vs [m/s];Vp [m/s];Density (kg/m³);Damping "
           "(-);Hmax;"
           "Reference "
           "strain\r\nsilt;-4,5;140;650;1650;0,03;0,21;0,001\r\n;;;\r\nmarl;-16,5;350;1100;1950;0,01\r\n"
           "rock;;900;2000;2300;;;\r\n",
           "name  thickness   vs    vp  density  damping  hmax  reference_strain\n"
           "silt        4.5  140   650     1650     0.03  0.21  1e-3\n"
           "marl         12  350  1100     1950     0.01\n"
           "rock             900  2000     2300\n"}) {
    SCOPED_TRACE(content);
    const Profile profile = read(content);
    EXPECT_EQ(described(profile), "silt 4.5 140 650 1650 0.03 yields 0.21 0.001; marl 12 350 1100 1950 0.01; "
                                  "rock 0 900 2000 2300 0");
    EXPECT_TRUE(profile.has_geometry() && profile.is_flat());
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Profiles, OtherHeadingsAndUnitsGiveTheSameLayers) {
  for (const char *content :
       {"Vs and Vp and density of soil from top to bottom\n"
        "thickness,vs,vp,density,damping\n3.048,304.8,609.6,1800,0.02\n0,914.4,1828.8,2200,0.01",
        "Thickness (ft),Vs (ft/s),Vp (fps),Density (g/cm3),Damping (%)\n10,1000,2000,1.8,2\n,3000,6000,2.2,1",
        "thickness_ft,vs_m_s,vp_km_s,rho_t_m3,xi_pct\n10,304.8,0.6096,1.8,2\ninf,914.4,1.8288,2.2,1",
        "H(KM) VP(KM/S) VS(KM/S) RHO(GM/CC) QP QS\n0.003048 0.6096 0.3048 1.8 25 25\n0 1.8288 0.9144 2.2 50 "
        "50",
        "H,Vs,Vp,ρ,h\nm,m/s,m/s,t/m³,%\n3.048,304.8,609.6,1.8,2\n-------,914.4,1828.8,2.2,1",
        "層厚（m）,S波速度,P波速度,密度(g/cm3),減衰定数\n3.048,304.8,609.6,1.8,0.02\n,914.4,1828.8,2.2,0.01",
        "Depth to bottom,Shear wave velocity,Poisson's ratio,\"Unit weight, γ (kN/m³)\",Q\n"
        "3.048,304.8,0.33333333,17.65197,25\nNA,914.4,0.33333333,21.57463,50",
        "thickness,Gmax (MPa),nu,density,D\n10 "
        "ft,167.225472,0.33333333,1800,2%\n,1839.480192,0.33333333,2200,1 %",
        "Layer height (ft),Average Vs (ft/s),Vp (ft/s),Saturated unit weight (kN/m3),Damping\n"
        "10,1000,2000,17.65197,0.02\n,3000,6000,21.57463,0.01",
        "thickness,Young's modulus (MPa),nu,density,damping\n3.048,445.934592,0.33333333,1800,0.02\n"
        ",4905.280512,0.33333333,2200,0.01"}) {
    EXPECT_EQ(described(read(content)),
              "layer 1 3.048 304.8 609.6 1800 0.02; half-space 0 914.4 1828.8 2200 0.01")
        << content;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

class Undersides : public Profiles {
protected:
  /// Reads rows that hold only the geometry, separated by `/`, and describes the layers.
  std::string placed(const std::string &rows, const bool has_terrain = false) {
    std::string content, result;
    for (const std::string &row : split(rows, '/'))
      content += (content.empty() ? "vs,vp,density,damping," : "100,200,1000,0,") + row + "\n";
    for (Layer layer : read_profile(folder.write("p.csv", content), warnings, has_terrain).layers) {
      layer.name.clear();
      result += described(layer);
    }
    return boost::erase_all_copy(result, " 100 200 1000 0");
  }
};

TEST_F(Undersides, DepthsAndElevationsBecomeThicknesses) {
  for (const char *rows :
       {"depth/5/20/", "depth_top,depth_bottom/0,5/5,20/20,", "From (m),To (m)/0,5/5,20/20,-",
        "top,bottom/0,5/5,20/20", "top,bottom/35,30/30,15/15", "top/0/5/20", "top elevation/35/30/15",
        "depth to top/0/5/20", "bottom (m bgl)/5/20/", "thickness,depth/5,5/15,20.1/",
        "depth,bottom elevation/5,30/20,15/", "thickness,depth/,5/15,/"})
    EXPECT_EQ(placed(rows), " 5 15") << rows;
  EXPECT_EQ(placed("depth/5/20/", true), " 5 15");
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(placed("depth/0/5/20"), " 5 15");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("taken as the tops")));
}

TEST_F(Undersides, DepthsAndThicknessesMayBeRasters) {
  for (const char *name : {"a.tif", "Depth_to_rock.asc"})
    folder.write(name, "");
  EXPECT_EQ(placed("thickness,depth/a.tif/,a.tif/,30/2/", true),
            " 0 thickness a.tif 0 depth a.tif 0 depth 30 2");
  EXPECT_EQ(placed("depth_top,depth/0,a.tif/a.tif,", true), " 0 depth a.tif");
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(placed("bottom/Depth_to_rock.asc/", true), " 0 bottom Depth_to_rock.asc");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("name the column depth or thickness")));
}

TEST_F(Undersides, ContradictionsAreRefused) {
  folder.write("a.tif", "");
  for (const auto &bad : Cases{{"depth_top,depth_bottom/0,5/6,20/20", "a gap or an overlap"},
                               {"depth_top,depth_bottom/2,5/5", "starts at a depth of 2"},
                               {"depth_top,depth_bottom/0,5/5,20", "the last row is the half-space"},
                               {"depth/20/5/", "is not below the depth of 20"},
                               {"depth/-5/", "grow downward"},
                               {"thickness,depth/5,5/15,15/", "contradicts the thickness"},
                               {"thickness,depth/5,a.tif/", "ambiguous"},
                               {"depth (ft)/a.tif/", "does not convert a raster"}})
    EXPECT_THAT(refusal([&] { placed(bad.first); }), HasSubstr(bad.second));
}

TEST_F(Profiles, VpMayBeLeftOutAndQpMayDiffer) {
  EXPECT_EQ(described(read("name,h,vs,vp,rho,qs,qp\na,5,100,,1500,10,20\nb,,400,900,2000,50,50")),
            "a 5 100 200 1500 0.05 p 0.025 assumed; b 0 400 900 2000 0.01");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 2: vp is assumed")));
}

class SoilColumns : public Profiles {
protected:
  Profile with(const std::string &names, const std::string &cells) {
    return read("thickness,vs,density,damping," + names + "\n5,100,1500,0.02," + cells + "\n,400,2000\n");
  }
};

TEST_F(SoilColumns, YieldingIsUnderstoodOrRefused) {
  for (const char *names :
       {"h_max,gamma_r", "Hmax,γr", "max damping,Reference shear strain", "h.max,gamma_0.5"})
    EXPECT_THAT(described(with(names, "0.2,0.0005")), HasSubstr("yields 0.2 0.0005")) << names;
  EXPECT_THAT(described(with("hmax (%),gamma_ref (%)", "20,0.05")), HasSubstr("yields 0.2 0.0005"));
  for (const char *names : {"hmx,x", "hamx,x", "x,refrence_strain", "x,strain50", "x,curv", "x,GGmax file",
                            "h_maximum,x", "soil model,x"})
    EXPECT_THAT(refusal([&] { with(names, "0.2,0.0005"); }), HasSubstr("the soil would be another")) << names;
  EXPECT_FALSE(with("vmax,notes", "1,2").layers[0].yields());
}

TEST_F(SoilColumns, PerCentAndFractionsAreQuestioned) {
  for (const auto &[names, warning] :
       Cases{{"vp,hmax,reference_strain", "5 % is unusually large"},
             {"vp,hmax (%),reference_strain (-)", "0.2 % is unusually small"}}) {
    warnings.clear();
    with(names, "300,0.2,0.05");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr(warning), HasSubstr("line 3: vp is assumed")));
  }
}

TEST_F(SoilColumns, AbsurdOrContradictoryValuesAreRefused) {
  for (const auto &bad :
       std::vector<std::array<std::string, 3>>{{"poisson_ratio", "0.5", "below 0.5"},
                                               {"qp", "0.02", "Give Q itself"},
                                               {"qs", "10", "contradicts 0.02"},
                                               {"unit weight (kN/m3)", "20", "contradicts the density"},
                                               {"vp (km/s)", "300", "faster than any rock"}})
    EXPECT_THAT(refusal([&] { with(bad[0], bad[1]); }), HasSubstr(bad[2]));
  EXPECT_THAT(refusal([&] { read("h,vs,unit_weight,qs\n5,100,18,10\n,400,20"); }), HasSubstr("add (kN/m3)"));
}

TEST_F(Profiles, BadLayersAreRefusedWithAHint) {
  for (const auto &bad :
       Cases{{"a,0,140,650,1650,0", "line 2, column 'thickness': 0 is not positive"},
             {"a,1e7,140,650,1650,0", "limit of 1000 km"},
             {"a,1e-300,140,650,1650,0", "thinner than the limit"},
             {"a,,140,650,1650,0,,,-1e-300", "thinner than the limit"},
             {"a,4,140,650,1650,0,0.2,5e-324", "is below the limit of 1e-09"},
             {"a,,140,650,1650,0\nb,5,140,650,1650,0", "line 2, column 'thickness': the layer has no"},
             {"a,,140,650,1650,0,,,5", "an elevation, not a depth"},
             {"a,4,140,650,1650,0,,,-5", "contradicts the thickness"},
             {"a,,140,650,1650,0,,,base.tif", "column 'bottom': there is no file"},
             {"a,5,140,650,1650,0,,,,silt.csv", "column 'curve': there is no file"},
             {"a,5,140,650,1650,0,0.2,0.001,,silt.csv", "both a curve and hmax"},
             {"a,5,-140,650,1650,0", "column 'vs': -140 is not positive"},
             {"a,5,0.14,0.65,1650,0", "km/s"},
             {"a,5,14000,65000,1650,0", "faster than any rock"},
             {"a,5,650,140,1650,0", "swapped"},
             {"a,5,140,161,1650,0", "vp must exceed 161.6"},
             {"a,5,140,650,0,0", "column 'density': 0 is not positive"},
             {"a,5,140,650,1.65,0", "g/cm3"},
             {"a,5,140,650,16.2,0", "kN/m3"},
             {"a,5,140,650,16200,0", "N/m3"},
             {"a,5,140,650,1650,", "column 'damping': the cell is empty"},
             {"a,5,140,650,1650,-0.01", "negative"},
             {"a,5,140,650,1650,0.5", "not per cent"},
             {"a,5,140,650,1650,2", "0.02 for 2 %"},
             {"a,5,140,650,1650,0,25,0.001", "column 'hmax': 25 is not below 0.6"},
             {"a,5,140,650,1650,0,0.2,0.1", "column 'reference_strain': 0.1 is not below"},
             {"a,5,140,650,1650,0,0.2,", "needs a positive reference_strain"},
             {"a,5,140,650,1650,0,0,0.001", "needs a positive hmax"}})
    EXPECT_THAT(refusal([&] { read(header + bad.first + rock); }), HasSubstr(bad.second));
}

TEST_F(Profiles, BadTablesAreRefused) {
  const std::string layer = "a,5,140,650,1650,0\n";
  for (const auto &bad :
       Cases{{header + rock, "fewer than two rows"},
             {concat(header, layer, layer), "line 3, column 'thickness': the last row is the half-space"},
             {header + layer + "b,,900,2000,2300,0,,,-9", "column 'bottom': the last row"},
             {"name,thickness,vs,vp,density\n", "'damping' (or 'qs') is missing"},
             {"name,vs,damping\n", "'unit_weight'), 'thickness' (or 'depth' or 'bottom') are missing"},
             {"name,thickness,vp\n", "the columns 'vs' (or 'shear_modulus'), 'density' (or 'unit_weight'), "
                                     "'damping' (or 'qs') are missing"},
             {"name,thickness,vs,VS,vp,density,damping\na,1,100,200\n", "'vs' appears twice"},
             {"name,thickness,vs,vp,density,damping (m)\n", "the unit 'm'"}})
    EXPECT_THAT(refusal([&] { read(bad.first); }), HasSubstr(bad.second));
}

TEST_F(Profiles, DoubtsBecomeWarnings) {
  const Profile profile = read("name,thickness,vs,vp,density,damping,hmax,reference_strain,SPT\n"
                               ",5,140,170,1650,0,,,12\nrock,,900,2000,2300,0,0.2,0.01\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("'SPT' is unknown"), HasSubstr("'layer 1' a negative Poisson"),
                                    HasSubstr("line 3: the half-space is elastic")));
  EXPECT_FALSE(profile.half_space.backbone);
}

TEST_F(Profiles, ATableOfMaterialsHasNoGeometry) {
  const Profile profile = read(header + "a,,140,650,1650,0" + rock);
  EXPECT_EQ(profile.layers.size(), 1U);
  EXPECT_FALSE(profile.has_geometry() || profile.is_flat());
}

TEST_F(Profiles, BottomsStayElevationsUnderARaster) {
  const auto raster = folder.write("maps/base.tif", "");
  const Profile profile = read(header +
                               "a,,140,650,1650,0,,,-2\nb,,140,650,1650,0,,,maps\\base.tif\n"
                               "c,3,140,650,1650,0\nd,,140,650,1650,0,,,-4" +
                               rock);
  EXPECT_EQ(described(profile), "a 2 140 650 1650 0; b 0 140 650 1650 0 bottom base.tif; c 3 140 650 1650 0; "
                                "d 0 140 650 1650 0 bottom -4; rock 0 900 2000 2300 0");
  EXPECT_EQ(profile.layers[1].bottom_raster, raster);
  EXPECT_TRUE(profile.has_geometry());
  EXPECT_FALSE(profile.is_flat());
}

TEST_F(Profiles, BottomsUnderTerrainHaveAnySignAndDescend) {
  folder.write("base.asc", "");
  const auto under_terrain = [&](const std::string &rows) {
    return read_profile(folder.write("p.csv", header + rows + rock), warnings, true);
  };
  const Profile profile = under_terrain("a,,140,650,1650,0,,,35\nb,,140,650,1650,0,,,0");
  EXPECT_THAT(profile.layers[0].bottom, Optional(35));
  EXPECT_THAT(profile.layers[1].bottom, Optional(0));
  for (const auto &bad :
       Cases{{"a,,140,650,1650,0,,,5\nb,2,140,650,1650,0\nc,,140,650,1650,0,,,9", "not depths"},
             {"a,5,140,650,1650,0,,,-5", "ambiguous"},
             {"a,5,140,650,1650,0,,,base.asc", "ambiguous"},
             {"a,,140,650,1650,0,,,-1e9", "limit of 1000 km"},
             {"a,,140,650,1650,0,,,base.asc\nb,,140,650,1650,0", "has no thickness"}})
    EXPECT_THAT(refusal([&] { under_terrain(bad.first); }), HasSubstr(bad.second));
}

TEST_F(Profiles, RandomThicknessesAndBottomsAgreeUpToTheLimit) {
  std::mt19937 random(5);
  std::string content = header;
  std::vector<double> expected;
  double bottom = 0;
  for (int i = 0; i < 1000; ++i) {
    expected.push_back(static_cast<double>(1 + random() % 40) / 4);
    bottom -= expected.back();
    content += random() % 2 ? concat("a,", expected.back(), ",140,650,1650,0\n")
                            : concat("a,,140,650,1650,0,,,", bottom, "\n");
  }
  const Profile profile = read(content + rock);
  ASSERT_EQ(profile.layers.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_EQ(profile.layers[i].thickness, expected[i]);
  EXPECT_THAT(refusal([&] { read(content + "a,1,140,650,1650,0" + rock); }), HasSubstr("limit of 1001 rows"));
}

TEST_F(Profiles, ReferenceCasesReadWithoutWarnings) {
  const std::filesystem::path cases = JIBAN_SHARED "/cases";
  if (!std::filesystem::exists(cases))
    GTEST_SKIP() << "no reference cases";
  for (const char *name :
       {"basin", "column_nonlinear", "deepsoil_damped", "flat_linear", "rotated_nonlinear"})
    EXPECT_EQ(read_profile(cases / name / "profile.csv", warnings).half_space.name, "rock");
  EXPECT_THAT(warnings, IsEmpty());
}

} // namespace
} // namespace jiban
