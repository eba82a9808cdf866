// Makes one page of the files in ../page. The assembler embeds them, from the include path.

#include "formats.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays, bugprone-macro-parentheses): their sizes are unknown
#define EDDY_EMBED(symbol, file)                                        \
    asm(".pushsection .rodata\n" #symbol ": .incbin \"trace/page/" file \
        "\"\n.byte 0\n.popsection");                                    \
    extern "C" [[gnu::visibility("hidden")]] const char symbol[]

EDDY_EMBED(eddyPageIndex, "index.html");
EDDY_EMBED(eddyPageStyle, "style.css");
EDDY_EMBED(eddyPageExplain, "explain.js");
EDDY_EMBED(eddyPageModel, "model.js");
EDDY_EMBED(eddyPageLoops, "loops.js");
EDDY_EMBED(eddyPageChannels, "channels.js");
EDDY_EMBED(eddyPageSights, "sights.js");
EDDY_EMBED(eddyPageDraw, "draw.js");
EDDY_EMBED(eddyPagePanel, "panel.js");
EDDY_EMBED(eddyPageViewer, "viewer.js");
EDDY_EMBED(eddyPageApp, "app.js");
// NOLINTEND(modernize-avoid-c-arrays, bugprone-macro-parentheses)

namespace eddy::detail::trace {

std::string toPage(const std::string& json) {
    std::string page = eddyPageIndex;
    const auto put = [&page](const std::string& tag, const std::string& text) {
        page.replace(page.find(tag), tag.size(), text);
    };
    const auto putScript = [&put](const std::string& file, const std::string& code) {
        put("<script src=\"" + file + "\"></script>", "<script>\n" + code + "</script>");
    };
    put(R"(<link rel="stylesheet" href="style.css" />)",
        "<style>\n" + std::string{eddyPageStyle} + "</style>");
    putScript("explain.js", eddyPageExplain);
    putScript("model.js", eddyPageModel);
    putScript("loops.js", eddyPageLoops);
    putScript("channels.js", eddyPageChannels);
    putScript("sights.js", eddyPageSights);
    putScript("draw.js", eddyPageDraw);
    putScript("panel.js", eddyPagePanel);
    putScript("viewer.js", eddyPageViewer);
    putScript("app.js", eddyPageApp);
    put("\"the trace\"", json);  // last, so that nothing in it is taken for a tag
    return page;
}

}  // namespace eddy::detail::trace
