// The WebSocket to the page's server. It notices a loss, and reconnects by itself.

const RETRY_MILLISECONDS = 700;
const SILENCE_MILLISECONDS = 1500; // the server sends something twice a second
const PATIENCE_MILLISECONDS = 4000;

/** What to tell the person in each kind of trouble. */
export const TROUBLES = {
  lost: "There is no connection to the robot, so nothing that you press reaches it. Trying again…",
  expired: "This link has expired, because the robot was started again. Ask whoever looks after it for the new link.",
};

const REFUSALS = [403, 404]; // the secret in the page's address no longer holds

/**
 * Open the connection, and keep it open.
 *
 * @param {function(object)} hear Is called with each message.
 * @param {function(string)} report Is called with a key of TROUBLES, or with "" once all is well again.
 * @returns {function(object): boolean} Sends a command, and says whether it could be sent.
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
    if (response) note(REFUSALS.includes(response.status) ? "expired" : "lost");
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
  return (command) => {
    const isOpen = socket.readyState === WebSocket.OPEN;
    if (isOpen) socket.send(JSON.stringify(command));
    return isOpen;
  };
}
