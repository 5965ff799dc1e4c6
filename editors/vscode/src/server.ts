// Starts, stops and restarts bp-lsp. Whatever goes wrong, the user gets one message.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { Client } from "./client";
import { askForPath, configuredProgram, examine, patienceSeconds, silent } from "./program";

/** A server that stops by itself this often, within this time, is not started again. */
const crashLimit = { count: 3, milliseconds: 3 * 60 * 1000 };

export class Server {
  /** The client, while the server is running. */
  client: Client | undefined;

  private child: ChildProcess | undefined;
  /** Aborted when the latest start is no longer wanted. */
  private attempt = new AbortController();
  private crashes: number[] = [];

  constructor(
    private readonly output: vscode.OutputChannel,
    private readonly middleware: Middleware,
  ) {}

  /** Replaces the server. It never waits for an earlier start, which may hang. */
  async restart(): Promise<void> {
    const stopped = this.stop();
    const { signal } = (this.attempt = new AbortController());
    await stopped;
    const program = configuredProgram();
    const problem = (await examine(program, signal)) ?? (await this.start(program, signal));
    if (problem !== undefined && !signal.aborted) {
      void this.report(problem);
    }
  }

  async stop(): Promise<void> {
    const { client, child } = this;
    this.client = this.child = undefined;
    this.attempt.abort();
    await client?.dispose().catch(() => undefined); // the client has logged why
    child?.kill("SIGKILL");
  }

  /** Returns what went wrong, if anything did. */
  private async start(program: string, signal: AbortSignal): Promise<string | undefined> {
    if (signal.aborted) {
      return undefined;
    }
    const child = (this.child = spawn(program, ["--stdio"]));
    const client = new Client(child, this.output, this.middleware);
    const ended = once(child, "exit").catch(() => undefined);
    const failed = `${program} stopped as it started. Its log may say why.`;
    const problem = await Promise.race([
      client.start().then(
        () => undefined,
        () => failed,
      ),
      ended.then(() => failed),
      sleep(patienceSeconds * 1000, silent(program)),
    ]);
    if (problem !== undefined || this.child !== child) {
      child.kill("SIGKILL");
      return problem;
    }
    this.client = client;
    void ended.then(() => (signal.aborted ? undefined : this.crashed(program)));
    return undefined;
  }

  private async crashed(program: string): Promise<void> {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((then) => now - then < crashLimit.milliseconds), now];
    if (this.crashes.length < crashLimit.count) {
      await this.restart();
      return;
    }
    this.crashes = [];
    await this.stop();
    await this.report(`${program} keeps stopping. Its log says why, and how to report it.`);
  }

  private async report(problem: string): Promise<void> {
    this.output.appendLine(problem);
    switch (await vscode.window.showErrorMessage(problem, "Set Path", "Try Again", "Show Log")) {
      case "Set Path":
        // A change of the setting restarts the server by itself.
        if (!(await askForPath()) && !this.client) {
          await this.restart();
        }
        break;
      case "Try Again":
        await this.restart();
        break;
      case "Show Log":
        this.output.show();
        break;
    }
  }
}
