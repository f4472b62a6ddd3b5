/** Firefox and WebKit, as Debian builds them. Playwright drives only its own builds of those, so these use WebDriver. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Builder, type WebDriver } from 'selenium-webdriver';
import firefox from 'selenium-webdriver/firefox.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import remote from 'selenium-webdriver/remote/index.js';
import which from 'which';

function findExecutable(...names: string[]): string {
  const path = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!path) throw new Error(`No ${names[0]} on PATH. .ci/run shows how to install it.`);
  return path;
}

const FIREFOX_OFFLINE_PREFERENCES = {
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
};

async function startFirefox(downloadDirectory: string): Promise<WebDriver> {
  const options = new firefox.Options().setBinary(findExecutable('firefox-esr', 'firefox')).addArguments('--headless');
  const preferences = {
    ...FIREFOX_OFFLINE_PREFERENCES,
    'browser.download.folderList': 2,
    'browser.download.dir': downloadDirectory,
  };
  for (const [name, value] of Object.entries(preferences)) options.setPreference(name, value);
  const service = new firefox.ServiceBuilder(findExecutable('geckodriver'));
  return new Builder().forBrowser('firefox').setFirefoxOptions(options).setFirefoxService(service).build();
}

/** WebKitGTK has no headless mode, so it gets a display of its own. */
async function startWebKit(downloadDirectory: string, disposables: AsyncDisposableStack): Promise<WebDriver> {
  const xvfb = spawn(findExecutable('Xvfb'), ['-displayfd', '1', '-screen', '0', '1280x1600x24', '-nolisten', 'tcp']);
  disposables.defer(() => void xvfb.kill());
  const [display] = await once(xvfb.stdout, 'data');
  const port = await findFreePort();
  const service = new remote.DriverService(findExecutable('WebKitWebDriver'), {
    port,
    args: [`--port=${port}`],
    loopback: true,
    // Unlike Safari, WebKitGTK keeps shared memory off even on an isolated page.
    env: { ...process.env, DISPLAY: `:${Number(display)}`, HOME: downloadDirectory, JSC_useSharedArrayBuffer: '1' },
  });
  disposables.defer(() => service.kill());
  return new Builder()
    .usingServer(await service.start())
    .withCapabilities({ browserName: 'MiniBrowser' })
    .build();
}

const DRIVER_FACTORIES = { Firefox: startFirefox, WebKit: startWebKit };
export const ENGINES = Object.keys(DRIVER_FACTORIES) as (keyof typeof DRIVER_FACTORIES)[];

export interface WebDriverBrowser {
  driver: WebDriver;
  /** Where the browser saves downloads. */
  downloadDirectory: string;
  /** The value of a JavaScript expression on the page, awaited. */
  evaluate(expression: string): Promise<unknown>;
  close(): Promise<void>;
}

export async function launchBrowser(engine: keyof typeof DRIVER_FACTORIES): Promise<WebDriverBrowser> {
  await using disposables = new AsyncDisposableStack();
  const downloadDirectory = mkdtempSync(join(tmpdir(), 'sphering-downloads-'));
  disposables.defer(() => rmSync(downloadDirectory, { recursive: true, force: true }));
  const driver = await DRIVER_FACTORIES[engine](downloadDirectory, disposables);
  disposables.defer(() => driver.quit());
  await driver.manage().setTimeouts({ script: 110_000 });
  await driver.manage().window().setRect({ width: 1200, height: 1500 });
  const resources = disposables.move();
  return {
    driver,
    downloadDirectory,
    evaluate: (expression) => driver.executeScript(`return ${expression}`),
    close: () => resources.disposeAsync(),
  };
}
