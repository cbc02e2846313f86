// Starts the app. The records are asked for at once, while the rest of the code is still loading.

import { request } from "./data/api.js";
import { load } from "./data/store.js";

const starting = document.querySelector(".starting");
try {
  const [page] = await Promise.all([import("./page/page.js"), request("app").then(load)]);
  page.start();
  starting.remove();
} catch (error) {
  starting.textContent = `This app could not be opened. ${error.message}`;
}
