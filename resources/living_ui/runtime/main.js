// Starts the app. The server sends this module and all that it imports as one script.

import { request } from "./data/api.js";
import { load } from "./data/store.js";
import { start } from "./page/page.js";

async function open() {
  const starting = document.querySelector(".starting");
  try {
    await load(await request("app"));
    start();
    starting.remove();
  } catch (error) {
    starting.textContent = `This app could not be opened. ${error.message}`;
  }
}

open();
