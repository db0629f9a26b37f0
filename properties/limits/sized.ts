// Inputs of an exact size, and a command tried on both sides of a limit.
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { canonical } from '../../spec/canonical.js'
import { scratch } from '../support/index.js'
import { json, refused } from '../support/served.js'

const directory = scratch()
export const newPath = () => join(directory, randomUUID())

export function saved(content) {
  const path = newPath()
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : canonical(content))
  return path
}

export const naming = (code, limit) => ({
  code,
  message: expect.stringMatching(new RegExp(`\\b${limit}\\b`)),
})

/** A command takes what `argsOf(limit)` gives it, and refuses one more. Gives what it printed for the first. */
export async function bothSides(limit, argsOf, code = 'too_large') {
  expect(await refused(await argsOf(limit + 1))).toMatchObject(naming(code, limit))
  return json(await argsOf(limit))
}

/** The longest that a text member gets: 512 bytes, nearly all of which JSON spells with six. */
export const longest = (index = 0) => String(index).padEnd(512, '\x01')

/** What `make` gives when its distinct texts, drawn from `next`, bring its canonical form to exactly this size. */
export function sized(bytes, make) {
  function filled(room) {
    let index = 0
    return make(() => {
      const taken = Math.min(room, 3000)
      room -= taken
      return `${index++}-${'\x01'.repeat(Math.floor(taken / 6))}${'x'.repeat(taken % 6)}`
    })
  }
  const value = filled(bytes - canonical(filled(0)).length)
  expect(Buffer.byteLength(canonical(value))).toBe(bytes)
  return value
}

export const times = (length, make) => Array.from({ length }, (_, index) => make(index))

/** A recipe's canonical form at exactly this size. */
export function stretched(recipe, bytes, filler = 'x') {
  const room = bytes - canonical({ ...recipe, runner_tool: '' }).length
  const width = JSON.stringify(filler).length - 2
  return canonical({ ...recipe, runner_tool: filler.repeat(room / width) + 'x'.repeat(room % width) })
}

export async function posted(url, token, body) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  return (await fetch(url, { method: 'POST', headers, body })).text()
}
