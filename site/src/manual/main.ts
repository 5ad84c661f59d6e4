// The manual's pages can be read without this. It adds the theme, and shortens the list of pages.

import { $ } from "../page/dom";
import { startTheme } from "../page/theme";
import "./manual.css";

// In a narrow window the list is above the text, and would fill the first screen.
const isNarrow = matchMedia("(max-width: 900px)");
const foldIfNarrow = () => ($<HTMLDetailsElement>(".contents details").open = !isNarrow.matches);
isNarrow.onchange = foldIfNarrow;
foldIfNarrow();
startTheme();
