// Requests to the app's server. Paths are relative, so the token stays in the page's address.

export const REOPEN = "If Sidekin was closed, open this app again from its Apps page.";

/** A failure that is worded for the user. `fields` has a complaint for each wrong value. */
export class Refusal extends Error {
  constructor(message, fields = {}) {
    super(message);
    this.fields = fields;
  }
}

/** The server was not reached, so it is worth trying again. */
export class Silence extends Refusal {}

export async function request(path, body) {
  const headers = { "Content-Type": "application/json" };
  const posted = body && { method: "POST", headers, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(`api/${path}`, posted);
    answer = await response.json();
  } catch {
    const problem = `Sidekin did not answer${body ? ", so this may not have been saved" : ""}.`;
    throw new Silence(`${problem} ${REOPEN}`);
  }
  if (!response.ok) throw new Refusal(answer.error, answer.fields);
  return answer;
}
