// Calls to the server. A failure is an Error whose message is a sentence for the user.

import { $, ask } from "./dom.js";
import { sentence } from "./words.js";

const UNREACHABLE = "The server does not answer. Is “explicitate serve” still running?";

export async function call(path, { body, method = body ? "POST" : "GET", signal } = {}) {
  const { token } = sessionStorage;
  const response = await fetch(`v1/${path}`, {
    method,
    signal,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  }).catch(lost);
  if (response.ok) return response;
  if (response.status === 401 && (await unlock(token))) return call(path, { body, method, signal });
  const fallback = response.status === 413 ? "this is too large" : `the server failed (${response.status})`;
  const { detail = fallback } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(sentence(detail)), { status: response.status });
}

// Server-sent events. EventSource cannot POST.
export async function* events(path, request) {
  const response = await call(path, request);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read().catch(lost)).done; ) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines.filter((line) => line.startsWith("data:"))) {
      const event = JSON.parse(line.slice("data:".length));
      if (event.event === "error") throw new Error(sentence(event.detail));
      yield event;
    }
  }
}

export const wasStopped = (error) => error.name === "AbortError";

function lost(error) {
  throw wasStopped(error) ? error : new Error(UNREACHABLE);
}

async function unlock(refused) {
  $("token-problem").textContent = refused ? "That is not the token." : "";
  $("token").value = "";
  const given = await ask($("unlock"));
  if (given) sessionStorage.token = $("token").value;
  return given;
}
