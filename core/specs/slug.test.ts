import { expect, test } from 'vitest';
import { slugOf } from './slug';

test.for([
  ['Add login', 'add-login'],
  ['Café: my_app v1.2', 'cafe-my-app-v12'],
  ['Cart → checkout — fast 🚀', 'cart-checkout-fast'],
  ['Вход в систему', 'vkhod-v-sistemu'],
  ['Вход через OAuth 2', 'vkhod-cherez-oauth-2'],
  ['Σύνδεση χρήστη', 'syndesi-christi'],
  ['用户登录API', 'yong-hu-deng-lu-api'],
  ['ログイン', 'roguin'],
  ['ログイン'.normalize('NFD'), 'roguin'],
  ['로그인 화면', 'logeuin-hwamyeon'],
  ['Größe ändern', 'grosse-andern'],
  ['Łódź 🚀', 'lodz'],
  ['🚀🔥', 'rocket-fire'],
  ['Щука '.repeat(9), 'shchuka-shchuka-shchuka-shchuka-shchuka'],
] as const)('%s gives %s', async ([title, slug]) => {
  expect(await slugOf(title)).toBe(slug);
});

test('a title of punctuation gets a hash', async () => {
  expect(await slugOf('?!')).toMatch(/^[0-9a-f]{3}$/);
});
