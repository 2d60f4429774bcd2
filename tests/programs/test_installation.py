"""Jiban outside its checkout: the programs, the tutorials, a fetching project, and an old processor."""

import json
import re
import shutil

import pytest

from harness import BIN, MPIEXEC, ROOT, execute

ELEMENTS = ["tetrahedron", "hexahedron", "discontinuous hexahedron"]


def call(*command, cwd):
    done = execute([str(word) for word in command], cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved."""
    home = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", BIN.parent, "--prefix", home / "first", cwd=home)
    return (home / "first").rename(home / "prefix")


def test_installed_program_runs_an_example_and_writes_its_report(prefix, tmp_path):
    call(prefix / "bin/ground_amplification", prefix / "share/jiban/parameter_files/soil_column.prm",
         cwd=tmp_path)
    assert json.loads((tmp_path / "output/soil_column/summary.json").read_text())["warnings"] == []
    assert "<img" in (tmp_path / "output/soil_column/report.html").read_text()


def build_project(prefix, folder, source):
    (folder / "main.cc").write_text(source)
    (folder / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.18)
        project(own C CXX)
        find_package(jiban REQUIRED)
        add_executable(own main.cc)
        target_link_libraries(own jiban::jiban)""")
    call("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=folder)
    call("cmake", "--build", "build", cwd=folder)


def test_equation_of_the_readme_finds_scherks_surface(prefix, tmp_path):
    law, steps = re.search(r"```cpp\n(.*?)\n\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL).groups()
    build_project(prefix, tmp_path, f"""#include <jiban/equations/problem.h>
        #include <jiban/mesh/ground_mesh.h>
        using namespace jiban;
        {law}
        int main(int argc, char **argv) {{
          const dealii::Utilities::MPI::MPI_InitFinalize mpi(argc, argv, 1);
          const LayeredGrid grid({{1, 1}}, {{{{1, 0.125}}}});
          const auto mesh = make_mesh(grid, Element::hexahedron, MPI_COMM_WORLD);
          {steps}
          std::cout << l2_distance(problem.space(), u, [](const dealii::Point<3> &p) {{
            return std::log(std::cos(p[0]) / std::cos(p[1])); }});
        }}""")
    assert float(call(tmp_path / "build/own", cwd=tmp_path)) < 1e-4


def test_project_finds_the_report_of_the_installation(prefix, tmp_path):
    build_project(prefix, tmp_path, """#include <jiban/study/summary.h>
        int main(int, char **argv) { return jiban::write_html_report(argv[1]).empty() ? 0 : 1; }""")
    call(prefix / "bin/ground_amplification", prefix / "share/jiban/parameter_files/soil_column.prm",
         "--set", "Output/Report=false", "--set", "Discretization/End time=0.2", cwd=tmp_path)
    call(tmp_path / "build/own", "output/soil_column", cwd=tmp_path)
    assert (tmp_path / "output/soil_column/report.html").exists()


def test_fetching_project_builds_the_library_alone(tmp_path):
    shutil.copytree(ROOT / "tutorials/heat_conduction", tmp_path, dirs_exist_ok=True)
    lists = tmp_path / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("find_package(jiban REQUIRED)", f"""include(FetchContent)
        FetchContent_Declare(jiban SOURCE_DIR "{ROOT}")
        FetchContent_MakeAvailable(jiban)"""))
    call("cmake", "-B", "build", "-G", "Ninja", "-DJIBAN_CUDA=OFF", cwd=tmp_path)
    plan = call("ninja", "-C", "build", "-t", "commands", cwd=tmp_path)
    assert "libjiban.a" in plan and "ground_amplification" not in plan and "test_library" not in plan
    call("ninja", "-C", "build", "CMakeFiles/heat_conduction.dir/heat_conduction.cc.o", cwd=tmp_path)


def test_benchmark_for_gpus_builds_on_its_own(tmp_path):
    call("cmake", "-S", ROOT / "gpu", "-B", "build", "-G", "Ninja", "-DJIBAN_CUDA=OFF",
         "-DCMAKE_BUILD_TYPE=Debug", cwd=tmp_path)
    call("cmake", "--build", "build", cwd=tmp_path)
    assert (tmp_path / "build/bin/gpu_benchmark").exists()


@pytest.mark.parametrize("program", ["inspect_motion", "ground_amplification"])
def test_program_says_what_an_old_processor_lacks(program):
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    if not shutil.which("qemu-x86_64") or not re.search(r"JIBAN_ARCH:STRING=(native|x86-64-v[34])", cache):
        pytest.skip("needs qemu-user, and a build for a recent processor")
    done = execute(["qemu-x86_64", "-cpu", "Nehalem", BIN / program, "--version"])
    assert done.returncode == 1 and "processor lacks avx" in done.stderr


@pytest.fixture(scope="module")
def tutorial(prefix, tmp_path_factory):
    """Runs a tutorial with settings, and gives the last number after some words in its output."""
    home = tmp_path_factory.mktemp("tutorials")

    def run(name, words, *settings, ranks=1):
        if not (home / name).exists():
            shutil.copytree(prefix / "share/jiban/tutorials" / name, home / name)
            call("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=home / name)
            call("cmake", "--build", "build", cwd=home / name)
        start = [MPIEXEC, "-np", ranks]
        options = [word for setting in settings for word in ("--set", setting)]
        output = call(*start, home / name / "build" / name, *options, cwd=home)
        return float(re.findall(words + r" (\S+)", output)[-1])

    return run


@pytest.mark.parametrize("element", ELEMENTS)
def test_heat_conduction_finds_the_exact_solution_on_one_and_two_ranks(tutorial, element):
    errors = [tutorial("heat_conduction", "L2 error", f"Discretization/Element={element}", ranks=ranks)
              for ranks in (1, 2)]
    assert errors[0] < 3e-4
    assert errors[1] == pytest.approx(errors[0], rel=1e-3)


@pytest.mark.parametrize("element", ELEMENTS[:2])
def test_the_strength_caps_the_base_shear(tutorial, element):
    choice = f"Discretization/Element={element}"
    assert tutorial("soil_law", "base shear", choice, ranks=2) == pytest.approx(2e4, rel=0.1)
    assert tutorial("soil_law", "base shear", choice, "Soil/Strength=1e9") > 5e4


def test_a_stretched_rubber_bar_pulls_as_its_law_says(tutorial):
    # A bar that is free to contract pulls with 0.55 MN, and the clamped ends add to that.
    assert 5.5e5 < tutorial("neo_hookean", "axial force", "Bar/Turn=0", ranks=2) < 6.3e5


@pytest.mark.parametrize("name, words, limit", [
    ("consolidation", "relative error", 0.01), ("advection", "L2 error", 3e-3),
    ("adaptivity", "L2 error", 2e-4),
    ("own_kernel", "L2 error", 1e-4)])
def test_a_tutorial_finds_its_exact_solution(tutorial, name, words, limit):
    assert tutorial(name, words, ranks=2) < limit


@pytest.mark.parametrize("source", sorted((ROOT / "tutorials").glob("*/*.cc")), ids=lambda path: path.stem)
def test_a_tutorial_is_a_page_of_code(source):
    lines = [line.strip() for line in source.read_text().splitlines()]
    limit = 80 if source.stem == "heat_conduction" else 100
    assert sum(1 for line in lines if line and not line.startswith("//")) <= limit
