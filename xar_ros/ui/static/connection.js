// The WebSocket to the node. It reconnects by itself.

const RETRY_MILLISECONDS = 700;

/** Call `hear` with each message and `lose` whenever the connection is down; return `send`. */
export function connect(hear, lose) {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let socket;
  const open = () => {
    socket = new WebSocket(address);
    socket.onmessage = (event) => hear(JSON.parse(event.data));
    socket.onclose = () => {
      lose();
      setTimeout(open, RETRY_MILLISECONDS);
    };
  };
  open();
  return (command) => socket.send(JSON.stringify(command));
}
