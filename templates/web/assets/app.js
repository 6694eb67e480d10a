// The page's entry. Text from a spec or an answer only ever becomes text nodes, and the
// Content-Security-Policy makes the browser refuse any attempt to turn it into markup.
import { showList } from "../ui/list.js";
import { setUpToken } from "../ui/token.js";
import { showTool } from "../ui/tool.js";

const main = document.getElementById("main");
const { page, tool } = document.body.dataset;

setUpToken();
if (page === "tool") {
  showTool(main, tool);
} else {
  showList(main);
}
