import { EventEmitter } from 'node:events'
import * as timers from 'node:timers/promises'

export const DEFAULTS = { limit: 4, retries: 2, delay: 1_000 }

export default class Queue extends EventEmitter {
  static #count = 0
  #jobs = []

  constructor ({ limit = DEFAULTS.limit, ...options } = {}) {
    super()
    this.id = ++Queue.#count
    this.options = { ...DEFAULTS, ...options, limit }
  }

  get size () { return this.#jobs.length }

  add (...jobs) {
    this.#jobs.push(...jobs.filter(job => typeof job?.run === 'function'))
    return this
  }

  async * drain () {
    for (const [index, job] of this.#jobs.entries()) {
      job.tries ??= 0
      try {
        yield await job.run()
      } catch (error) {
        this.emit('failed', `job ${job.name ?? `#${index}`}: ${error.message}`)
        await timers.setTimeout(this.options.delay * 2 ** job.tries++)
      }
    }
  }
}
