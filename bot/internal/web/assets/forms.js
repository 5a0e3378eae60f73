// This script ignores the second click of a double click on a button. The server takes the same form only once, but if
// it answers between the two clicks, the second lands on the next page, and perhaps on another button.
"use strict";

document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) {
    event.preventDefault();
  }
});
