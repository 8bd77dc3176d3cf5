// Small helpers. Text from the input reaches the document only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function button(label, action) {
  const node = element("button", "", label);
  node.onclick = action;
  return node;
}
