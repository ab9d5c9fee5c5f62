/** Python's answers while something on a board is held, for what preview.js cannot work out. */

import { Stream } from "../stream.js";

/** @typedef {{stream: Stream<Edit & {fingerprint: string, following: boolean}>, listener(answer: Held): void, late?: Held["late"]}} Channel */

/**
 * By desk. The board and this component are mounted in either order.
 * @type {Map<string, Channel>}
 */
const channels = new Map();

/** @param {string} desk */
export function channelOf(desk) {
  const channel = channels.get(desk) ?? { stream: new Stream(), listener() {} };
  channels.set(desk, channel);
  return channel;
}

/** @param {Component<Held>} component */
export default function answer(component) {
  const { data } = component;
  const channel = channelOf(data.desk);
  channel.late = data.late;
  const { order } = data;
  const answered = order
    ? channel.stream.receiveAndReply(component, async () => {
        const { run } = await import("../python/runner.js");
        return run(order);
      })
    : channel.stream.receive(component);
  if (answered || data.late) channel.listener(answered ? data : { desk: data.desk, serial: null });
}
