#include "worlds/formats/halfstreet/read/ui_fields.hpp"

#include "support/text.hpp"

namespace clew::halfstreet {

void check_ui_fields(const Node& top, Fields& fields) {
  const auto check_address = [&](const Node* node) {
    const auto address = fields.word(node);
    if (!address || address->id.find(':') != std::string::npos) return;
    fields.log().error(address->at, "wrong-type", in_quotes(address->id) + " is not a whole address",
                       "begin it with 'https://'");
  };
  for (const char* key : {"pageTitle", "description"}) fields.word(fields.needed(&top, key));
  for (const char* key : {"robots", "themeColor"}) fields.word(top.find(key));
  const Node* footer = fields.object(fields.needed(&top, "footer"));
  fields.word(fields.needed(footer, "copyright"));
  check_address(Fields::optional(footer, "copyrightHref"));
  fields.word(Fields::optional(footer, "buildLabel"));
  fields.truth(Fields::optional(footer, "showBuild"));
  for (const Node& one : fields.list(Fields::optional(footer, "links"))) {
    const Node* link = fields.object(&one);
    fields.word(fields.needed(link, "label"));
    check_address(fields.needed(link, "href"));
  }
  const Node* features = fields.object(top.find("features"));
  for (const char* key : {"chips", "lightMeter", "typedEffect", "roomScroll"})
    fields.truth(Fields::optional(features, key));
}

}  // namespace clew::halfstreet
