// Runs in the class page, and leaves what it saw in the title.
const shown = () => [...document.querySelectorAll("#students tbody tr:not([hidden]) a")].map((a) => a.textContent);
const buttons = document.querySelectorAll("#students thead button");
const seen = { hacked: window.hacked || false, before: shown() };
buttons[1].focus();
seen.focusable = document.activeElement === buttons[1];
buttons[1].click();
seen.lowestFirst = shown();
buttons[1].click();
seen.highestFirst = shown();
seen.sorted = buttons[1].parentElement.getAttribute("aria-sort");
const search = document.getElementById("search");
search.value = "AN";
search.dispatchEvent(new Event("input"));
seen.found = shown();
seen.requests = performance.getEntriesByType("resource").length;
document.title = "SEEN" + encodeURIComponent(JSON.stringify(seen)) + "SEEN";
