import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from './scratch.js';
import { installTools, projectRoot } from './tools.js';

const KEY = 'made-up-key';
const caches = join(projectRoot, '.tools/agent-caches');

/** For each CLI: the settings that send it to `url` and nowhere else, in a folder of its own. */
const SETTINGS = {
  claude: (url) => ({
    CLAUDE_CONFIG_DIR: scratchFolder(),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),

  codex: (url) => ({
    SCRIPTED_KEY: KEY,
    CODEX_HOME: scratchFolder({
      'config.toml': `
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        [features]
        plugins = false
        remote_plugin = false
        apps = false
        api_key_model_discovery = false
        daemon_updates = false
        [model_providers.scripted]
        name = "Scripted"
        base_url = "${url}/v1"
        wire_api = "responses"
        env_key = "SCRIPTED_KEY"
      `,
    }),
  }),

  opencode: (url) => ({
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_SHARE: '1',
    OPENCODE_PURE: '1',
    npm_config_offline: 'true',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'anthropic/claude-sonnet-4-6',
      enabled_providers: ['anthropic'],
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
    }),
  }),

  gemini: (url) => ({
    GEMINI_API_KEY: KEY,
    NODE_COMPILE_CACHE: join(caches, 'gemini'),
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_HOME: scratchFolder({
      '.gemini/settings.json': JSON.stringify({
        model: { name: 'flash' },
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      }),
    }),
  }),

  copilot: (url) => ({
    COPILOT_HOME: scratchFolder(),
    // It unpacks itself on its first start, which takes seconds.
    COPILOT_CACHE_HOME: join(caches, 'copilot'),
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '500000',
    COPILOT_MODEL: 'gpt-4.1',
  }),
};

export const AGENT_NAMES = Object.keys(SETTINGS);

/** Agents that Donewhen drives only through the Agent Client Protocol. */
const ACP_SETTINGS = {
  qwen: (url) => ({
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_MODEL: 'gpt-4.1',
    NODE_COMPILE_CACHE: join(caches, 'qwen'),
    QWEN_HOME: scratchFolder({
      'settings.json': JSON.stringify({
        security: { auth: { selectedType: 'openai' } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        // It would ask the model what to suggest and what to remember, and so use up the script.
        ui: { enableFollowupSuggestions: false },
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
      }),
    }),
  }),
};

/** Its optional packages are for sound, pictures and the clipboard. */
export function setUpAcpAgents() {
  return installTools('acp', { npmFlags: ['--omit=optional'] });
}

/** Installs the five real agent CLIs. */
export function setUpAgents() {
  return installTools('agents');
}

/**
 * The variables that make the named CLIs, and no others, findable and send them to a scripted model:
 *
 *     const model = await startModel({ maker: [edit('sum.js', 'return a - b;', 'return a + b;'), say('Fixed.')] });
 *     const env = scratchEnv(agentEnv(model, 'claude'));
 */
export function agentEnv({ url }, ...names) {
  const launchers = names.map((name) => {
    const installed = name in SETTINGS ? setUpAgents() : setUpAcpAgents();
    const program = realpathSync(join(installed, 'node_modules/.bin', name));
    const node = program.endsWith('.js') ? `'${process.execPath}' ` : '';
    return [name, `#!/bin/sh\nexec ${node}'${program}' "$@"\n`];
  });
  const settings = names.map((name) => (SETTINGS[name] ?? ACP_SETTINGS[name])(url));
  return Object.assign({ DONEWHEN_AGENT_PATH: scratchFolder(Object.fromEntries(launchers)) }, ...settings);
}

/** Answers beforehand what interactive Claude Code asks on its first start in `folder`. */
export function onboardClaude({ CLAUDE_CONFIG_DIR }, folder) {
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY], rejected: [] },
    projects: { [folder]: { hasTrustDialogAccepted: true } },
  };
  writeFiles(CLAUDE_CONFIG_DIR, { '.claude.json': JSON.stringify(answers) });
}
