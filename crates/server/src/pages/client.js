// Talking to the server that the page came from.

// Gives the answer, or throws an error with the server's message and its `status`. A token is asked for when needed.
async function call(path, body, signal) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const sent = body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(path, { headers, signal, ...sent }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("the server cannot be reached; start it again");
  });
  const answer = await response.json();
  if (response.ok) return answer;
  const typed = response.status === 401 && prompt("This server's token:")?.trim();
  if (!typed) throw Object.assign(new Error(answer.error), { status: response.status });
  sessionStorage.setItem("token", typed);
  return call(path, body, signal);
}

const [status] = find("#status");

function tell(text, isError = false) {
  status.textContent = text;
  status.className = isError ? "error" : "";
}

