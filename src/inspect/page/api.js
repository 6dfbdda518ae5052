// Requests to the game, and the forms of its replies.

import { byId } from "./dom.js";

/**
 * @typedef {{name: string, spawnable: boolean, doubtful: boolean}} Kind
 * @typedef {{attachment: number, backend: string, paused: boolean, frame: number,
 *   profiles: boolean, schedules: number, kinds: Kind[]}} Status
 * @typedef {{entity: string, kind: string}} Link
 * @typedef {Link & {cells: string[]}} Row
 * @typedef {{busy: boolean, partial: boolean, total: number, counts: number[], columns: string[],
 *   reading: string, inPart: boolean, rows: Row[], held: Row[]}} Listing
 * @typedef {{input: string, name?: string, text?: string, reason?: string, options?: string[],
 *   parts?: Form[]}} Form
 * @typedef {{name: string, note: string, field?: boolean, present: boolean, settable: boolean,
 *   addable: boolean, erasable: boolean, owner?: string, value?: Form}} Piece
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

/** The request was sound, but the game is no longer as the page showed it. */
export class Conflict extends Refusal {}

/**
 * @param {string} verb
 * @param {object} body
 */
async function post(verb, body) {
  const response = await fetch(`api/${verb}`, { method: "POST", body: JSON.stringify(body) });
  const reply = await response.json();
  if (response.ok) return reply;
  if (response.status === 409) throw new Conflict(reply.error);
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

let changes = 0;
/** @type {Promise<unknown>} */
let lastEdit = Promise.resolve();

/** Says that the user has changed what is to be shown, so replies that are on their way are old. */
export function outdate() {
  changes += 1;
  refresh();
}

/**
 * Gives what `read` gives, or nothing if the user has changed something meanwhile. It starts after
 * the edits that are under way, so the page never goes back to a value from before an edit.
 * @template T
 * @param {() => Promise<T>} read
 */
export async function ifCurrent(read) {
  const before = changes;
  await lastEdit;
  const result = await read();
  return changes === before ? result : undefined;
}

/** @type {Promise<unknown>} */
let lastCommand = Promise.resolve();

/**
 * Sends a request after the earlier ones are answered, and shows why if it fails.
 * @param {string} verb
 * @param {object} body
 * @param {(error: unknown) => void} failed
 * @returns {Promise<{entity?: string, descendants?: number} | undefined>} Nothing if it failed.
 */
export function command(verb, body = {}, failed = () => {}) {
  byId("error").textContent = "";
  const reply = lastCommand
    .then(() => post(verb, body))
    .catch((error) => {
      byId("error").textContent = error instanceof Error ? error.message : String(error);
      failed(error);
    })
    .finally(refresh);
  lastCommand = reply;
  return reply;
}

/** How many edits have been sent whose new rows the user is waiting to see. */
export let additions = 0;

/** @type {typeof command} A command that changes what the page shows. */
export const act = (verb, body, failed) => {
  if (verb !== "erase") additions += 1;
  outdate();
  const reply = command(verb, body, failed);
  lastEdit = reply;
  return reply;
};
