import { STYLE } from '../../../render/style.ts'

export const DEFAULT_LAYOUT_NAME = 'w2m/layout'

/** Added to the style of blocks. It is CSS 2 but for the dark colours and round corners, for old phones. */
const SITE_STYLE = `
.s-head{margin:0 -12px;padding:.55em 12px;background:#17457a;overflow:hidden;font-size:1.15em;font-weight:bold}
.s-head a{color:#fff;text-decoration:none}
.s-down{float:right;margin:-.5em;padding:.7em;font-size:.8em}
.s-menu{margin:0 -12px}
.s-menu div{padding:0 4px;background:#eef2f6;border-bottom:1px solid #d3dae2}
.s-menu div+div{background:none;font-size:.92em}
.s-menu a{display:inline-block;padding:.5em 8px;color:inherit;text-decoration:none}
.s-menu .s-on{color:#0b57b5;font-weight:bold;box-shadow:inset 0 -3px}
.items>li,.s-more>a,.s-more>details{border-bottom:1px solid #d3dae2}
.items>li{padding:.6em 0}
.items p{font-size:.9em}
.s-pager{margin:1em 0;text-align:center}
.s-pager a{display:inline-block;margin:.2em;padding:.5em 1em;background:#eef2f6;border-radius:6px;font-weight:bold;text-decoration:none}
.s-pager span{margin:0 .5em}
.s-more{margin-top:1.5em;border-top:3px solid #d3dae2}
.s-more>details>summary,.s-more>a{padding:.6em 0;font-weight:bold;cursor:pointer}
.s-more>a{display:block;text-decoration:none}
input,select,button,textarea{margin:.2em 0;padding:.35em .5em}
button+button,input+input{margin-left:.3em}
.s-foot{margin-top:1.5em;text-align:center}
.s-foot a{margin:0 .6em}
@media(prefers-color-scheme:dark){
.s-menu div,.s-pager a{background:#252a30}
.s-menu div,.items>li,.s-more,.s-more>a,.s-more>details{border-color:#3a4048}
.s-menu .s-on{color:#8fbcff}
}`

export const DEFAULT_STYLE = STYLE + SITE_STYLE.replaceAll('\n', '')

/** What a page goes into unless the site has a layout of its own, which may also extend this one. */
export const DEFAULT_LAYOUT = `
<!doctype html><html{% if page.language != "" %} lang="{{ page.language }}"{% endif %} dir="{{ page.direction }}">
<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{{ page.title | default: site.name }}</title>
{% if page.original %}<link rel="canonical" href="{{ page.original }}">{% endif %}
<style>{{ site.style }}</style>{% block head %}{% endblock %}<body>
{% block header %}<header class="s-head"><a href="{{ site.home }}">{{ site.name }}</a>
{% if page.more != "" %}<a class="s-down" href="#s-more">{{ words.more }}</a>{% endif %}</header>{{ page.menu }}{% endblock %}
<main>{{ page.notice }}{% block content %}{% endblock %}</main>
{% block footer %}<footer class="s-foot w-small">
<a href="{{ site.home }}">{{ words.home }}</a><a href="#">{{ words.top }}</a>
{% if page.original %}<a href="{{ page.original }}">{{ words.original }}</a>{% endif %}</footer>{% endblock %}
`.replaceAll('\n', '')
