import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

export type Arguments = Record<string, unknown>;

/** The members of results that the tests look at. */
export interface Found {
  diagnostics?: { rule: string; message: string }[];
  files?: { file: string; text: string }[];
  results?: { status: string; witness?: unknown }[];
  changes?: { kind: string }[];
  cut?: { message: string; next_offset?: number; left_out?: string[] };
  [member: string]: unknown;
}

/** A bp-mcp, built from this repository, whose root is a new folder inside another. */
export class Session {
  readonly outside = realpathSync(mkdtempSync(join(tmpdir(), "bp-mcp-")));
  readonly root = join(this.outside, "root");
  readonly client = new Client({ name: "test", version: "1" });
  /** What the client could not read, such as a stray line on standard output. */
  readonly protocolErrors: Error[] = [];
  private readonly bin = join(this.outside, "bin");

  async start(): Promise<void> {
    mkdirSync(this.root);
    execFileSync("go", ["build", "-o", this.bin + "/", "../../../cmd/bpc", "../../../cmd/bp-mcp"]);
    this.client.onerror = (error) => this.protocolErrors.push(error);
    await this.client.connect(new StdioClientTransport({ command: join(this.bin, "bp-mcp"), args: ["--root", this.root], cwd: this.outside }));
    await this.client.listTools(); // from now on, the client holds each result to its output schema
  }

  async stop(): Promise<void> {
    await this.client.close();
    rmSync(this.outside, { recursive: true });
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  bpc(...args: string[]): string {
    return spawnSync(join(this.bin, "bpc"), args, { cwd: this.root, encoding: "utf8" }).stdout;
  }

  git(...args: string[]): void {
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: this.root, stdio: "ignore" });
  }

  /** Calls a tool, and checks that it changed no file. */
  private async reply(name: string, args: Arguments) {
    const before = this.snapshot();
    const reply = CallToolResultSchema.parse(await this.client.callTool({ name, arguments: args }));
    assert.deepEqual(this.snapshot(), before);
    const text = reply.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    return { failed: reply.isError === true, text, found: (reply.structuredContent ?? {}) as Found };
  }

  async call(name: string, args: Arguments): Promise<{ text: string; found: Found }> {
    const reply = await this.reply(name, args);
    assert.equal(reply.failed, false, reply.text);
    return reply;
  }

  async refused(name: string, args: Arguments, why: RegExp): Promise<void> {
    const reply = await this.reply(name, args);
    assert.equal(reply.failed, true, `${name} took ${JSON.stringify(args)}`);
    assert.match(reply.text, why);
  }

  private snapshot(): [string, number][] {
    return readdirSync(this.root, { recursive: true, encoding: "utf8" }).map((path) => [path, statSync(join(this.root, path)).mtimeMs]);
  }
}
