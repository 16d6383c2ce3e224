"use strict";
const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;

// Strings among the children become text nodes, so no text is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null));
  return node;
}

