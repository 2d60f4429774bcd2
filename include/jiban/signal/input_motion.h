#pragma once

#include <jiban/base/error.h>
#include <jiban/signal/record.h>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace jiban {

/// Where a record was taken, and so how it enters the model.
enum class MotionKind {
  outcrop,  ///< On the free surface of the half-space's rock.
  incident, ///< The upgoing wave alone: half of the outcrop motion.
  within,   ///< At the base of the model, which then moves rigidly.
  surface   ///< On the soil. It has to be deconvolved to the outcrop motion.
};

/// How the directions that the files state are used.
enum class RecordDirections {
  automatic, ///< As `stated`, but a mirrored pair of PEER records at oblique azimuths acts along the axes.
  stated,    ///< Each record acts in the direction that its file states.
  as_given   ///< Each record acts along the axis that it is given for.
};

/// A file, and which of its channels is meant if it has several.
struct RecordName {
  std::filesystem::path file; ///< Empty for no motion.
  std::string channel;
};

/// A row of a suite's table.
struct SuiteRecord {
  std::string name, folder;
  std::array<RecordName, 3> files;
  double scale = 1;
  std::string unit = {}; ///< Empty for that of the settings.
};

/// The parameters of the section `Input motion`.
struct MotionSettings {
  std::array<RecordName, 3> records; ///< East, north, up.
  std::optional<MotionKind> kind;
  std::string unit; ///< As typed; empty if the files must state it.
  double scale = 1;
  double azimuth = 0; ///< Of the record given as north, in degrees clockwise from true north.
  bool correct_baseline = false;
  std::optional<std::array<double, 2>> band_pass; ///< Corner frequencies in Hz.
  RecordDirections directions = RecordDirections::automatic;
  bool stated_start_times = true; ///< If false, all records start at time zero.

  /// These settings for one record of a suite.
  MotionSettings for_record(const SuiteRecord &record) const;
};

/// The acceleration that drives a model: that of the rock outcrop, or of the rigid base for `within`.
class InputMotion {
public:
  /// Reads, checks, corrects and scales the records. `true_north` is the direction from which azimuths count,
  /// in degrees clockwise from the model's y axis. Throws InputError.
  InputMotion(const MotionSettings &settings, Warnings &warnings, double true_north = 0);

  MotionKind kind() const;

  /// The time of the last sample of any record; zero without records.
  double duration() const;

  /// The model's x, y and z in m/s2 at the times 0, step, ..., n_steps * step, resampled band-limited.
  std::vector<std::array<double, 3>> sample(double step, std::size_t n_steps) const;

  void multiply(double factor);

  /// Takes such samples in the place of the records.
  void replace(const std::vector<std::array<double, 3>> &samples, double step);

  /// The share of the squared horizontal acceleration that lies above a frequency; zero without motion.
  double share_above(double frequency) const;

private:
  MotionKind motion_kind;
  std::vector<Channel> components; ///< East, north and up: corrected and scaled; empty for no motion.
  std::vector<double> delays;      ///< Of their first samples.
  std::array<std::array<double, 3>, 3> effects{}; ///< The model's acceleration for a unit value of each.
};

} // namespace jiban
