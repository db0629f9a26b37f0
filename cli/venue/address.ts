// Addresses that a person types.
import { BlockList, isIP } from 'node:net'
import { ensure } from '../../spec/result.js'

const loopback = new BlockList()
loopback.addSubnet('127.0.0.0', 8)
loopback.addAddress('::1', 'ipv6')

const bare = (host: string): string => host.replace(/^\[(.*)\]$/, '$1')

export const isLoopback = (host: string): boolean =>
  isIP(bare(host)) !== 0 && loopback.check(bare(host), isIP(bare(host)) === 6 ? 'ipv6' : 'ipv4')

export interface Address {
  readonly host: string
  readonly port: number
}

export function parseListen(listen: string): Address {
  const [, host = '', digits] = /^(\[.*\]|[^:]*):(\d{1,5})$/.exec(listen) ?? []
  const port = Number(digits)
  ensure(
    isIP(bare(host)) && port > 0 && port < 65_536,
    'bad_setting',
    `${listen} is not an IP address and a nonzero port`,
  )
  return { host: bare(host), port }
}

export function loopbackAddress(listen: string): Address {
  const address = parseListen(listen)
  ensure(
    isLoopback(address.host),
    'bad_setting',
    `${listen} is not a loopback address, and plain HTTP would show every token`,
  )
  return address
}

/** Over plain HTTP, anyone on the way could alter a delivery and so frame the seller. */
export function providerUrl(typed: string): string {
  const url = URL.canParse(typed) ? new URL(typed) : undefined
  const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname))
  ensure(
    url && isSafe && !url.username,
    'bad_setting',
    'a provider URL is https, or http on a loopback address, with no user',
  )
  return url.href
}
