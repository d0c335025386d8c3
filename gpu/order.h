// One line of a recipe: a verb, then words and `name=number` settings.
#pragma once

#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

class Order {
  std::vector<std::string> words;
  std::map<std::string, std::string> settings;

public:
  explicit Order(const std::string& line) {
    std::istringstream stream(line);
    for (std::string word; stream >> word && word[0] != '#';) {
      size_t equals = word.find('=');
      if (equals == word.npos) words.push_back(word);
      else settings[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }

  bool is_blank() const { return words.empty() && settings.empty(); }

  std::string word(const std::string& meaning) {
    if (words.empty()) throw std::runtime_error(meaning + " is missing");
    std::string first = words.front();
    words.erase(words.begin());
    return first;
  }

  double number(const std::string& name, double usual, double least, double most) {
    auto setting = settings.extract(name);
    if (!setting) return usual;
    std::istringstream text(setting.mapped());
    double value;
    if (text >> value && text.eof() && value >= least && value <= most) return value;
    std::ostringstream complaint;
    complaint << name << " is not a number from " << least << " to " << most;
    throw std::runtime_error(complaint.str());
  }

  // Call before any long work, so that a misspelt setting does not waste it.
  void finish() const {
    if (!words.empty()) throw std::runtime_error("unexpected word " + words.front());
    if (!settings.empty()) throw std::runtime_error("unknown setting " + settings.begin()->first);
  }
};
