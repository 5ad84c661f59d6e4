/** Lets the worker hear from the page. setTimeout alone would wait for 4 ms at the least. */
export function pause(milliseconds = 0): Promise<void> {
  return new Promise((resolve) => {
    if (milliseconds >= 1) return void setTimeout(resolve, milliseconds);
    waiting.push(resolve);
    channel.port2.postMessage(null);
  });
}

const channel = new MessageChannel();
const waiting: (() => void)[] = [];
channel.port1.onmessage = () => waiting.shift()?.();
