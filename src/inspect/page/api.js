// Requests to the game, and the forms of its replies.

import { byId } from "./dom.js";

/**
 * @typedef {{name: string, spawnable: boolean, doubtful: boolean}} Kind
 * @typedef {{attachment: number, backend: string, paused: boolean, frame: number,
 *   profiles: boolean, schedules: number, kinds: Kind[]}} Status
 * @typedef {{entity: string, kind: string}} Link
 * @typedef {{busy: boolean, partial: boolean, total: number, counts: number[], columns: string[],
 *   rows: (Link & {cells: string[]})[]}} Listing
 * @typedef {{input: string, name?: string, text?: string, reason?: string, options?: string[],
 *   parts?: Form[]}} Form
 * @typedef {{name: string, note: string, field?: boolean, present: boolean, settable: boolean,
 *   addable: boolean, erasable: boolean, value?: Form}} Piece
 * @typedef {{parent?: Link, more: boolean, children: Link[]}} Family
 * @typedef {Link & {pieces: Piece[], shares: Piece[], family?: Family}} Entity
 * @typedef {{entities: number, capacity: number, bytes: number}} Sizes
 * @typedef {Sizes & {kind: string, columns: string[], rowBytes: number, poolCount: number,
 *   pools: (Sizes & {key: string})[]}} Archetype
 * @typedef {{length: number, frames: number[], commands: number[], events: number[],
 *   systems: {name: string, times: number[]}[]}} Profile
 * @typedef {{sort: string, title: string, detail: string, column: number}} GraphNode
 * @typedef {{sort: string, from: number, to: number, label: string}} GraphEdge
 * @typedef {{sequence: boolean, dot: string, nodes: GraphNode[], edges: GraphEdge[],
 *   groups: {title: string, first: number, count: number}[]}} Graph
 *
 * @typedef {object} Replies
 * @property {Status} status
 * @property {Listing} entities
 * @property {Entity} entity
 * @property {{resources: Piece[], shares: Piece[]}} globals
 * @property {Sizes & {measured: boolean, busy: boolean, archetypeCount: number,
 *   archetypes: Archetype[]}} memory
 * @property {Profile} profile
 * @property {Graph} graph
 * @property {object} trace
 */

/** The game has answered, with an error. */
export class Refusal extends Error {}

/**
 * @param {string} verb
 * @param {object} body
 */
async function post(verb, body) {
  const response = await fetch(`api/${verb}`, { method: "POST", body: JSON.stringify(body) });
  const reply = await response.json();
  if (response.ok) return reply;
  throw [403, 503].includes(response.status) ? new Error(reply.error) : new Refusal(reply.error);
}

/**
 * @template {keyof Replies} Verb
 * @param {Verb} verb
 * @param {object} body
 * @returns {Promise<Replies[Verb]>}
 */
export function ask(verb, body = {}) {
  return post(verb, body);
}

/**
 * For `catch`: gives a refusal as its message, and passes on a lost connection.
 * @param {unknown} error
 */
export function orMessage(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

let hurried = false;
let wake = () => {};

/** Has the page drawn again as soon as can be. */
export function refresh() {
  hurried = true;
  wake();
}

/** Waits for `refresh`, or until the next regular drawing. */
export async function rest() {
  if (!hurried) {
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(resolve, 250);
    });
  }
  hurried = false;
}

/**
 * Sends an edit, and shows why if it fails.
 * @param {string} verb
 * @param {object} body
 * @returns {Promise<{entity?: string} | undefined>} Nothing if it failed.
 */
export async function act(verb, body = {}) {
  byId("error").textContent = "";
  try {
    return await post(verb, body);
  } catch (error) {
    byId("error").textContent = error instanceof Error ? error.message : String(error);
    return undefined;
  } finally {
    refresh();
  }
}
