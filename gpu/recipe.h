// A recipe: on each line a verb, then words and `name=number` settings.
//
// `src/lab/recipe/grammar.rs` has this table and some more orders, and `gpu/check` compares the
// two.
#pragma once

#include <algorithm>
#include <istream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

struct SettingRule {
  // A setting with no `usual` value may stay unset.
  std::string name, usual;
  double least, most;
};

struct VerbRule {
  std::string verb;
  std::vector<std::string> words;
  std::vector<SettingRule> settings;
};

// clang-format off
inline const std::vector<VerbRule> GRAMMAR = {
  {"load", {"the network"}, {{"width", "", 1, 4096}}},
  {"save", {"the file"}, {}},
  {"openings", {"the file"}, {}},
  {"samples", {"the file"}, {}},
  {"adjudicate", {}, {
    {"lopsided", "700", 0, 30000}, {"win", "1500", 1, 30000}, {"win-plies", "4", 1, 400},
    {"draw", "8", 0, 30000}, {"draw-plies", "16", 1, 400}, {"draw-from", "40", 0, 400},
    {"clock", "70", 1, 100}, {"played-out", "0.1", 0, 1}}},
  {"play", {}, {
    {"samples", "", 0, 1e12}, {"seconds", "10", 0, 1e6}, {"nodes", "300", 1, 1e6},
    {"random", "4", 0, 100}, {"chess960", "0", 0, 1}, {"lambda", "0.92", 0, 1},
    {"seed", "", 0, 1e15}}},
  {"train", {}, {
    {"samples", "", 0, 1e12}, {"seconds", "", 0, 1e6}, {"replay", "5", 0, 1e3},
    {"window", "0.9", 0.2, 1}, {"future", "0.25", 0, 1}, {"result", "0", 0, 1},
    {"stretch", "1", 0.1, 10}, {"huber", "1", 0, 1}, {"batch", "16384", 1, 1 << 24},
    {"rate", "0.0005", 0, 1}, {"relation-rate", "0", 0, 1}, {"decay", "2", 0, 100},
    {"settle", "0.1", 0, 1}, {"seed", "", 0, 1e15}}},
  {"match", {"the first network", "the second network"}, {
    {"games", "6000", 1, 1e7}, {"nodes", "1000", 1, 1e6}, {"second-nodes", "", 1, 1e6},
    {"random", "", 0, 100}, {"chess960", "0", 0, 1}, {"seed", "", 0, 1e15}}},
  {"probe", {}, {{"nodes", "1000", 1, 1e6}}},
  {"gradient", {}, {{"future", "0.25", 0, 1}, {"result", "0", 0, 1}, {"huber", "1", 0, 1}}},
  {"fit-wdl", {}, {
    {"games", "2000", 1, 1e7}, {"nodes", "20000", 1, 1e6}, {"random", "", 0, 100},
    {"chess960", "0", 0, 1}, {"seed", "", 0, 1e15}}},
};
// clang-format on

// One line of a recipe.
class Order {
  const VerbRule* rule;
  // As written, or else the usual value.
  std::map<std::string, std::string> settings;

public:
  int line;
  std::vector<std::string> words;

  Order(int line, const std::vector<std::string>& tokens) : line(line) {
    auto found = std::ranges::find(GRAMMAR, tokens[0], &VerbRule::verb);
    if (found == GRAMMAR.end()) throw std::runtime_error("unknown verb " + tokens[0]);
    rule = &*found;
    for (auto& setting : rule->settings)
      if (!setting.usual.empty()) settings[setting.name] = setting.usual;
    for (auto token = tokens.begin() + 1; token != tokens.end(); token++) {
      size_t equals = token->find('=');
      if (equals == token->npos) words.push_back(*token);
      else set(token->substr(0, equals), token->substr(equals + 1));
    }
    size_t wanted = rule->words.size();
    if (words.size() < wanted) throw std::runtime_error(rule->words[words.size()] + " is missing");
    if (words.size() > wanted) throw std::runtime_error("unexpected word " + words[wanted]);
    // Only one setting says how long an order lasts.
    if (has("samples")) settings.erase("seconds");
    if (has("samples") || has("seconds")) settings.erase("replay");
  }

  const std::string& verb() const { return rule->verb; }
  bool has(const std::string& name) const { return settings.contains(name); }
  double number(const std::string& name) const { return std::stod(settings.at(name)); }
  double number(const std::string& name, double unset) const {
    return has(name) ? number(name) : unset;
  }

  // With every setting that is in force.
  std::string spelt_out() const {
    std::string text = verb();
    for (auto& word : words) text += " " + word;
    for (auto& setting : rule->settings)
      if (has(setting.name)) text += " " + setting.name + "=" + settings.at(setting.name);
    return text;
  }

private:
  void set(const std::string& name, const std::string& text) {
    auto setting = std::ranges::find(rule->settings, name, &SettingRule::name);
    if (setting == rule->settings.end()) throw std::runtime_error("unknown setting " + name);
    std::istringstream stream(text);
    double value;
    if (!(stream >> value && stream.eof() && value >= setting->least && value <= setting->most)) {
      std::ostringstream complaint;
      complaint.precision(16);
      complaint << name << " is not a number from " << setting->least << " to " << setting->most;
      throw std::runtime_error(complaint.str());
    }
    settings[name] = text;
  }
};

// Runs `work`, and has its error name the line.
template <class Work> void on_line(int line, Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    throw std::runtime_error("line " + std::to_string(line) + ": " + error.what());
  }
}

// Reads it whole, so that a misspelling near the end wastes no work.
inline std::vector<Order> read_recipe(std::istream& input) {
  std::vector<Order> orders;
  std::string line;
  for (int number = 1; std::getline(input, line); number++)
    on_line(number, [&] {
      if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
      if (line.find('\0') != line.npos) throw std::runtime_error("this is not text in UTF-8");
      std::vector<std::string> tokens;
      std::istringstream stream(line);
      for (std::string token; stream >> token && token[0] != '#';) tokens.push_back(token);
      if (!tokens.empty()) orders.emplace_back(number, tokens);
    });
  if (input.bad()) throw std::runtime_error("the recipe cannot be read");
  return orders;
}
