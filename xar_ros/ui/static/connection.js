// The WebSocket to the node. It notices a loss, and reconnects by itself.

const RETRY_MILLISECONDS = 700;
const SILENCE_MILLISECONDS = 1500; // the server sends something twice a second
const PATIENCE_MILLISECONDS = 4000;

/** What to tell the person in each kind of trouble. */
export const TROUBLES = {
  lost: "There is no connection to the robot, so nothing that you press reaches it. Trying again…",
  expired: "This link has expired, because the robot was started again. Ask whoever looks after it for the new link.",
};

/** Say whether a response means that the secret in the page's address no longer holds. */
export const isRefusal = (response) => [403, 404].includes(response.status);

/**
 * Call `hear` with each message, and `report` with a key of TROUBLES, or with "" once all is well.
 * Return `send`, which says whether the command could be sent.
 */
export function connect(hear, report) {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let socket;
  let trouble = "";
  let timers = [];

  const note = (now) => now !== trouble && report((trouble = now));
  const lose = () => note(trouble || "lost");

  // A cut network closes no socket, so silence counts as a loss.
  function watch() {
    timers.forEach(clearTimeout);
    timers = [setTimeout(lose, SILENCE_MILLISECONDS), setTimeout(giveUp, PATIENCE_MILLISECONDS)];
  }

  async function giveUp() {
    timers.forEach(clearTimeout);
    Object.assign(socket, { onmessage: null, onclose: null }).close();
    lose();
    const signal = AbortSignal.timeout(SILENCE_MILLISECONDS);
    const response = await fetch(location.href, { method: "HEAD", signal }).catch(() => null);
    if (response) note(isRefusal(response) ? "expired" : "lost");
    setTimeout(open, trouble === "expired" ? PATIENCE_MILLISECONDS : RETRY_MILLISECONDS);
  }

  function open() {
    socket = new WebSocket(address);
    socket.onclose = giveUp;
    socket.onmessage = ({ data }) => {
      watch();
      note("");
      if (data !== "{}") hear(JSON.parse(data));
    };
    watch();
  }

  open();
  return (command) => socket.readyState === WebSocket.OPEN && (socket.send(JSON.stringify(command)), true);
}
