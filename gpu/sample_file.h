// The file that keeps samples from one run to the next. `docs/training.md` gives the layout.
#pragma once

#include <filesystem>
#include <fstream>

#include "samples.h"

class SampleFile {
  static constexpr char HEADER[] = "JADOUBES\1\0";
  static constexpr size_t MAGIC_BYTES = 8, HEADER_BYTES = sizeof HEADER - 1, CHUNK = 1 << 16;
  std::string path;
  std::ofstream end;

public:
  // Makes the file if need be, and hands the samples that it holds to `take`, some at a time.
  template <class Take> SampleFile(const std::string& path, Take take) : path(path) {
    bool is_new = !std::filesystem::exists(path) || std::filesystem::is_empty(path);
    if (!is_new) read(take);
    end.open(path, std::ios::binary | std::ios::app);
    write(HEADER, is_new ? HEADER_BYTES : 0);
  }

  void append(const std::vector<Sample>& samples) {
    write((const char*)samples.data(), samples.size() * sizeof(Sample));
  }

private:
  void expect(bool condition, const std::string& complaint) const {
    if (!condition) throw std::runtime_error(path + ": " + complaint);
  }

  void write(const char* bytes, size_t count) {
    expect(bool(end.write(bytes, count).flush()), "cannot be written");
  }

  template <class Take> void read(Take take) {
    std::ifstream file(path, std::ios::binary);
    expect(bool(file), "cannot be opened");
    char header[HEADER_BYTES];
    expect(file.read(header, HEADER_BYTES) && std::equal(HEADER, HEADER + MAGIC_BYTES, header),
           "not a Jadoube sample file");
    expect(std::equal(header, header + HEADER_BYTES, HEADER), "the samples need a newer Jadoube");

    Count whole = 0, damaged = 0;
    std::vector<Sample> samples;
    while (file) {
      samples.resize(CHUNK);
      file.read((char*)samples.data(), CHUNK * sizeof(Sample));
      samples.resize(file.gcount() / sizeof(Sample));
      whole += samples.size();
      damaged += std::erase_if(
          samples, [](auto& sample) { return sample.checksum != sample.right_checksum(); });
      take(samples);
    }
    expect(!file.bad(), "cannot be read");
    if (damaged) warn(path + ": damaged samples left out: " + std::to_string(damaged));
    // A killed run may have left part of a sample, which would put all later ones out of step.
    if (Count bytes = HEADER_BYTES + whole * sizeof(Sample);
        bytes < std::filesystem::file_size(path)) {
      warn(path + ": its last sample was cut short");
      std::filesystem::resize_file(path, bytes);
    }
  }
};
