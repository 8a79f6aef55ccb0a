#include "apps/forge/inliner/assets.hpp"

#include <fmt/format.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "apps/forge/inliner/mapped_text.hpp"
#include "apps/forge/html.hpp"

namespace clew::forge {
namespace {

constexpr auto kMediaTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".gif", "image/gif"},
    {".jpeg", "image/jpeg"},
    {".jpg", "image/jpeg"},
    {".png", "image/png"},
    {".svg", "image/svg+xml"},
    {".webp", "image/webp"},
    {".m4a", "audio/mp4"},
    {".mp3", "audio/mpeg"},
    {".ogg", "audio/ogg"},
    {".wav", "audio/wav"},
});

/// Keeps nothing but the error.
struct JsonErrorListener : nlohmann::json::json_sax_t {
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return true; }
  bool key(string_t& /*name*/) override { return true; }
  bool end_object() override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    offset = std::max<std::size_t>(bytes_read, 1) - 1;
    cause = error.what();
    return false;
  }

  std::size_t offset = 0;
  std::string cause;
};

}  // namespace

std::vector<std::string> asset_endings() {
  std::vector<std::string> endings;
  for (const auto& row : kMediaTypes) endings.emplace_back(row.first);
  return endings;
}

std::string_view media_type_of(std::string_view path) {
  for (const auto& [ending, type] : kMediaTypes) {
    if (ends_with_any_case(path, ending)) return type;
  }
  return "";
}

std::string data_address(std::string_view media_type, std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string address = fmt::format("data:{};base64,", media_type);
  const std::size_t size = address.size() + base64_size(bytes.size());
  address.reserve(size);
  std::copy(Base64(bytes.data()), Base64(bytes.data() + bytes.size()), std::back_inserter(address));
  address.resize(size, '=');
  return address;
}

std::optional<Diagnostic> json_error_of(const SourceFile& file) {
  JsonErrorListener listener;
  if (nlohmann::json::sax_parse(file.text(), &listener)) return std::nullopt;
  // The library puts its own place before the cause, and all that it last read after it.
  std::string_view cause = listener.cause;
  cause = cause.substr(0, cause.find("; last read"));
  const std::size_t dash = cause.find(" - ");
  cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
  return Diagnostic{Severity::error, "bad-json", fmt::format("this is not JSON: {}", cause.substr(0, 200)),
                    file.locate(span_between(listener.offset, listener.offset + 1))};
}

}  // namespace clew::forge
