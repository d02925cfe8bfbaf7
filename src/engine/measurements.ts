import path from 'node:path';
import pLimit from 'p-limit';
import type { Scan } from '../budget/scan';
import { activeServers, type Catalogs } from '../budget/server-status';
import { groupBy } from '../formats/values';
import { shortPath } from '../hosts/common/reader';
import type { Server } from '../hosts/setup';
import type { Catalog, Failure, Tool } from '../servers/catalog';
import { CatalogCache } from '../servers/catalog-cache';
import { fingerprintOf } from '../servers/identity';
import { withInputs } from '../servers/launch';
import { describeLaunch, secretsOf } from '../servers/redact';
import type { LaunchRequest } from './report';

const SERVERS_AT_ONCE = 4;

export interface MeasureRequest {
  /** The launches that the user has agreed to. One that has changed since is not started. */
  fingerprints: string[];
  inputs: Record<string, string>;
}

export interface MeasureProgress {
  name: string;
  done: number;
  total: number;
}

/** What is known about each server's tools, and the means to find out. */
export class Measurements {
  private readonly cache: CatalogCache;
  /** Not stored: a failure is usually gone by the next run. */
  private readonly failures = new Map<string, Failure>();
  private fromEditor = new Map<string, Catalog>();
  private readonly running = new Map<AbortController, Promise<unknown>>();

  constructor(cacheFolder: string) {
    this.cache = new CatalogCache(path.join(cacheFolder, 'catalogs'));
  }

  /** Our own listing comes before the editor's, which lacks the server's instructions. */
  readonly catalogs: Catalogs = (launch, host) => {
    const fingerprint = fingerprintOf(launch);
    const failure = this.failures.get(fingerprint);
    return (failure ? undefined : this.cache.get(launch, host.capabilities)) ?? this.fromEditor.get(fingerprint) ?? failure;
  };

  refresh(): boolean {
    return this.cache.refresh();
  }

  /** The editor names each server by its key in lower case, with dashes for spaces. */
  useEditorTools(tools: Readonly<Record<string, Tool[]>>, servers: readonly Server[]): void {
    const normal = (name: string): string => name.toLowerCase().replace(/\s+/g, '-');
    const byKey = new Map(Object.entries(tools).map(([key, own]) => [normal(key), own]));
    this.fromEditor = new Map(
      servers.flatMap(({ name, launch, off }) => {
        const own = byKey.get(normal(name));
        return own && launch && !off ? [[fingerprintOf(launch), { tools: own, hasResources: false }]] : [];
      }),
    );
  }

  launchesOf({ servers, session }: Scan): LaunchRequest[] {
    return [...groupBy(activeServers(servers), ({ launch }) => fingerprintOf(launch))].map(([fingerprint, same]) => {
      const [{ launch, source, state, inputs }] = same;
      const isElsewhere = launch.transport === 'stdio' && launch.cwd !== session.place.roots[0];
      return {
        fingerprint,
        names: same.map(({ name }) => name),
        file: shortPath(session.place, source.file),
        description: describeLaunch(launch, 'consent') + (isElsewhere ? ` (in ${shortPath(session.place, launch.cwd)})` : ''),
        isRemote: launch.transport !== 'stdio',
        isMeasured: state === 'measured',
        inputs,
      };
    });
  }

  async measure({ servers, session }: Scan, request: MeasureRequest, options: { timeoutSeconds: number; onProgress(progress: MeasureProgress): void }): Promise<void> {
    const { host, place } = session;
    const agreed = [...groupBy(activeServers(servers), ({ launch }) => fingerprintOf(launch))].filter(
      ([fingerprint, [{ inputs }]]) => request.fingerprints.includes(fingerprint) && inputs.every(({ id }) => Object.hasOwn(request.inputs, id)),
    );
    const controller = new AbortController();
    let done = 0;
    const work = pLimit(SERVERS_AT_ONCE).map(agreed, async ([fingerprint, [{ name, launch }]]) => {
      // The MCP client is a large module, and most runs start no server.
      const { probe } = await import('../servers/probe');
      const filled = withInputs(launch, request.inputs);
      const secrets = secretsOf(filled, place.env, Object.values(request.inputs));
      const result = await probe(filled, { capabilities: host.capabilities, roots: place.roots, env: place.env, secrets, timeoutSeconds: options.timeoutSeconds, signal: controller.signal });
      if (!result) return;
      this.failures.delete(fingerprint);
      if ('tools' in result) this.cache.set(launch, host.capabilities, result);
      else this.failures.set(fingerprint, result);
      options.onProgress({ name, done: ++done, total: agreed.length });
    });
    this.running.set(controller, work);
    await work.finally(() => this.running.delete(controller));
  }

  /** Resolves once every server that was started has ended. */
  async cancel(): Promise<void> {
    for (const controller of this.running.keys()) controller.abort();
    await Promise.allSettled(this.running.values());
  }
}
