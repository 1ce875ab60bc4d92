#include "assay/report/html/markup.hpp"

#include "assay/framework/results/wording.hpp"

namespace assay::report::html {

std::string escape(std::string_view bytes) {
    std::string xml;
    for (const char character : printable(bytes)) {
        switch (character) {
            case '&': xml += "&amp;"; break;
            case '<': xml += "&lt;"; break;
            case '>': xml += "&gt;"; break;
            case '"': xml += "&quot;"; break;
            default: xml += character;
        }
    }
    return xml;
}

Html::Html(std::string_view text) : markup_(escape(text)) {}

Html Html::trusted(std::string markup) {
    Html html;
    html.markup_ = std::move(markup);
    return html;
}

Html& Html::operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
}

Html operator+(Html first, const Html& second) {
    first += second;
    return first;
}

Html element(std::string_view tag, std::initializer_list<Attribute> attributes, const Html& content) {
    std::string markup = "<";
    markup += tag;
    for (const auto& [name, value] : attributes) {
        if (!value.empty()) {
            markup.append(" ").append(name).append("=\"").append(escape(value)).append("\"");
        }
    }
    markup.append(">").append(content.markup()).append("</").append(tag).append(">");
    return Html::trusted(std::move(markup));
}

Html element(std::string_view tag, const Html& content) {
    return element(tag, {}, content);
}

}  // namespace assay::report::html
