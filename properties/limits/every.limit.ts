// Holds this folder to its purpose: every limit is tried here, and the cap on memory is real.
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { capMemory } from './cap.js'

const read = (folder, suffix) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(suffix))
    .map((name) => ({ name, text: readFileSync(`${folder}/${name}`, 'utf8') }))

const suites = read('properties/limits', '.limit.ts')

it('every limit is named by a suite', () => {
  const limits = read('spec/limits', '.ts')
    .filter(({ name }) => name !== 'units.ts')
    .flatMap(({ text }) => [...text.matchAll(/^export const (\w+)/gm)].map(([, limit]) => limit))
  const named = new Set(suites.flatMap(({ text }) => text.match(/\w+/g)))
  expect(limits).not.toEqual([])
  expect(limits.filter((limit) => !named.has(limit))).toEqual([])
})

it('every suite caps its memory', () => {
  expect(suites.filter(({ text }) => !/\bcapMemory\(\d+\)/.test(text))).toEqual([])
})

it('a process under the cap cannot allocate past it', () => {
  capMemory(512)
  const allocates = (mebibytes) =>
    spawnSync('node', ['-e', `Buffer.alloc(${mebibytes} << 20, 1)`]).status === 0
  expect([allocates(256), allocates(512)]).toEqual([true, false])
})
