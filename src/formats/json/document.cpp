#include "formats/json/document.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"

namespace test65::formats::json {
namespace {

using Json = nlohmann::json;

/// Builds the tree from nlohmann's events. These carry no positions, but they come for tokens that have been checked,
/// in order, so it is enough to follow along in the text.
class TreeBuilder final {
 public:
  TreeBuilder(const SourceFile& file, Document& document, Diagnostics& diagnostics)
      : file_(file), text_(file.text()), document_(document), diagnostics_(diagnostics) {}

  bool null() { return add_word(Node::Kind::null, 0); }
  bool boolean(bool value) { return add_word(Node::Kind::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add_word(Node::Kind::integer, value); }
  bool number_unsigned(std::uint64_t value) {
    return value > INT64_MAX ? number_float(0, "") : number_integer(static_cast<std::int64_t>(value));
  }
  bool number_float(double /*value*/, const std::string& /*text*/) { return add_word(Node::Kind::fraction, 0); }
  static bool binary(Json::binary_t& /*value*/) { return false; }

  bool string(const std::string& value) {
    const std::string_view token = take_string();
    add(Node::Kind::string, token).text = keep(value, token);
    return true;
  }

  bool key(const std::string& value) {
    key_token_ = take_string();
    key_ = keep(value, key_token_);
    return true;
  }

  bool start_object(std::size_t /*size*/) { return open(Node::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Node::Kind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) {
    // "[json.exception.parse_error.101] parse error at line 1, column 2: syntax error while parsing value - CAUSE"
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, cause.find("; last read"));
    skip_separators();
    const std::size_t end = std::min(position, text_.size());
    return fail(Trouble::syntax, text_.substr(std::min(at_, end - std::min<std::size_t>(end, 1))).substr(0, 1),
                format("this is not valid JSON: {}", cause));
  }

  /// nlohmann takes a zero byte for the end of the text.
  bool finish() {
    const std::string_view rest = trim(text_.substr(at_));
    if (!rest.empty())
      return fail(Trouble::syntax, rest.substr(0, 1), "this is not valid JSON: there is text after the value");
    return !has_duplicates_;
  }

 private:
  struct Open {
    Node* node;
    /// Where its members start in `members_`.
    std::size_t first_member;
  };

  bool fail(Trouble trouble, std::string_view place, std::string message) {
    diagnostics_.add({trouble, span_of(file_, place), std::move(message)});
    return false;
  }

  void skip_separators() {
    while (at_ < text_.size() && (is_blank(text_[at_]) || text_[at_] == ',' || text_[at_] == ':')) ++at_;
  }

  template <typename Length>
  std::string_view take(Length length_of) {
    skip_separators();
    const std::string_view token = text_.substr(at_, length_of(text_.substr(at_)));
    at_ += token.size();
    return token;
  }

  std::string_view take_bracket() {
    return take([](std::string_view) { return std::size_t{1}; });
  }
  std::string_view take_word() {
    return take([](std::string_view rest) { return rest.find_first_of(",]} \t\r\n"); });
  }
  std::string_view take_string() {
    return take([](std::string_view rest) {
      std::size_t end = 1;
      while (rest[end] != '"') end += rest[end] == '\\' ? 2U : 1U;
      return end + 1;
    });
  }

  std::string_view keep(const std::string& value, std::string_view token) {
    return value.size() + 2 == token.size() ? token.substr(1, value.size())
                                            : std::string_view(document_.strings.emplace_back(value));
  }

  Node& add(Node::Kind kind, std::string_view token) {
    Node& node = document_.nodes.emplace_back(Node{.kind = kind, .span = span_of(file_, token)});
    if (open_.empty()) return node;
    node.parent = open_.back().node;
    members_.push_back(&node);
    if (node.parent->kind == Node::Kind::object) {
      node.key = key_;
      node.key_begin = span_of(file_, key_token_).begin;
      node.key_end = span_of(file_, key_token_).end;
    }
    return node;
  }

  bool add_word(Node::Kind kind, std::int64_t number) {
    add(kind, take_word()).number = number;
    return true;
  }

  bool open(Node::Kind kind) {
    Node& node = add(kind, take_bracket());
    open_.push_back({&node, members_.size()});
    return open_.size() <= max_nesting ||
           fail(Trouble::input, node.span.text(),
                format("this is nested deeper than the limit of {} levels", max_nesting));
  }

  bool close() {
    Node& node = *open_.back().node;
    node.span.end = span_of(file_, take_bracket()).end;
    const std::span<Node*> members = std::span(members_).subspan(open_.back().first_member);
    for (std::size_t index = members.size(); index-- > 0;) {
      if (members[index]->key != "$comment") members[index]->next = std::exchange(node.first, members[index]);
    }
    if (node.kind == Node::Kind::object) check_keys(members);
    members_.resize(open_.back().first_member);
    open_.pop_back();
    return true;
  }

  void check_keys(std::span<Node*> members) {
    std::ranges::sort(members, {}, [](const Node* member) { return std::pair(member->key, member->key_begin); });
    for (std::size_t index = 1; index < members.size(); ++index) {
      const Node& earlier = *members[index - 1];
      if (members[index]->key != earlier.key) continue;
      has_duplicates_ = true;
      diagnostics_.add({.span = members[index]->key_span(),
                        .message = format("the key `{}` stands twice in one object", earlier.key),
                        .label = format("also on line {}", file_.line_number(earlier.key_begin))});
    }
  }

  const SourceFile& file_;
  std::string_view text_;
  Document& document_;
  Diagnostics& diagnostics_;
  std::size_t at_ = 0;
  std::vector<Open> open_;
  std::vector<Node*> members_;
  std::string_view key_;
  std::string_view key_token_;
  bool has_duplicates_ = false;
};

}  // namespace

const Node* Node::find(std::string_view wanted) const {
  for (const Node& member : *this) {
    if (member.key == wanted) return &member;
  }
  return nullptr;
}

std::string Node::path() const {
  if (parent == nullptr) return "";
  const std::string outer = parent->path();
  if (parent->kind == Kind::array) {
    std::size_t index = 0;
    for (const Node* element = parent->first; element != this; element = element->next) ++index;
    return format("{}[{}]", outer, index);
  }
  const bool is_plain = !key.empty() && std::ranges::all_of(key, is_name_part);
  return format("{}{}{}", outer, outer.empty() ? "" : ".", is_plain ? key : key_span().text());
}

std::optional<Document> parse(const SourceFile& file, Diagnostics& diagnostics) {
  Document document;
  TreeBuilder builder(file, document, diagnostics);
  if (!Json::sax_parse(file.text(), &builder) || !builder.finish()) return std::nullopt;
  return document;
}

}  // namespace test65::formats::json
