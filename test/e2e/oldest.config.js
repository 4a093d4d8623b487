import config from '../../playwright.config.js';

process.env.DONEWHEN_EDITOR = 'oldest';

export default { ...config, testDir: '.', globalSetup: './support/global-setup.js' };
