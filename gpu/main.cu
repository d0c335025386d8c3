// The lab for a GPU. It follows a recipe: see `docs/gpu.md`.

#include <iostream>

#include "lab.h"

int main(int count, char** arguments) {
  std::vector<std::string> paths(arguments + 1, arguments + count);
  bool dry_run = std::erase(paths, "--dry-run");
  std::erase(paths, "-");
  if (paths.size() > 1 || (!paths.empty() && paths[0].starts_with("-"))) {
    std::cerr << "usage: " << arguments[0] << " [--dry-run] [RECIPE]\n";
    return 2;
  }
  try {
    std::ifstream file;
    if (!paths.empty()) file.open(paths[0]);
    if (!file) throw std::runtime_error(paths[0] + ": cannot be opened");
    std::vector<Order> orders = read_recipe(paths.empty() ? std::cin : file);
    if (dry_run) {
      for (auto& order : orders) std::cout << order.spelt_out() << "\n";
      return 0;
    }
    Lab lab;
    for (auto& order : orders) on_line(order.line, [&] { lab.follow(order), fflush(stdout); });
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return 1;
  }
}
