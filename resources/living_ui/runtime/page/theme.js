// Turns the design tokens into the CSS variables that every style is written in.

import { app, changed } from "../data/store.js";
import { setStyle } from "../parts/dom.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.addEventListener("change", changed);

/** A custom view is given these too. */
export function themeProperties() {
  const { theme, light, dark } = app.style;
  const isDark = theme === "system" ? systemIsDark.matches : theme === "dark";
  const tokens = isDark ? dark : light;
  const colors = Object.entries(tokens).filter(([, value]) => typeof value === "string");
  return {
    ...Object.fromEntries(colors.map(([name, color]) => [`--${name.replaceAll("_", "-")}`, color])),
    "--font": [...tokens.font_families.map(CSS.escape), "system-ui", "sans-serif"].join(", "),
    "--radius": `${tokens.radius}px`,
    "--spacing": `${tokens.spacing}px`,
    "color-scheme": isDark ? "dark" : "light",
  };
}

export function applyTheme() {
  setStyle(document.documentElement, themeProperties());
}
