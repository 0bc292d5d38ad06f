<script setup>
import { ref } from 'vue';
import { VApp } from 'vuetify/components/VApp';
import { VAutocomplete } from 'vuetify/components/VAutocomplete';
import { VBtn } from 'vuetify/components/VBtn';
import { VCombobox } from 'vuetify/components/VCombobox';
import { VForm } from 'vuetify/components/VForm';
import { VNumberInput } from 'vuetify/components/VNumberInput';
import { VRadio } from 'vuetify/components/VRadio';
import { VRadioGroup } from 'vuetify/components/VRadioGroup';
import { VSelect } from 'vuetify/components/VSelect';
import { VSlider } from 'vuetify/components/VSlider';
import { VSwitch } from 'vuetify/components/VSwitch';
import { ACTION, COUNTRIES, PLANS, ROW, save } from './shared/app.js';

const [name, initial] = {
  'v-select': ['country', 'fr'],
  'multiple v-select': ['markets', ['fr', 'es']],
  'v-autocomplete': ['country', 'fr'],
  'v-combobox': ['country', 'France'],
  'v-slider': ['volume', 20],
  'v-switch': ['alerts', false],
  'v-radio-group': ['plan', 'p1'],
  'v-number-input': ['quantity', 3],
}[ROW];
const value = ref(initial);
const items = COUNTRIES.map((item) => ({ title: item.label, value: item.value }));
</script>

<template>
  <v-app>
    <v-form v-bind="ACTION" @submit.prevent="save({ [name]: value })">
      <v-select v-if="ROW === 'v-select'" v-model="value" :name label="Country" :items />
      <v-select
        v-if="ROW === 'multiple v-select'"
        v-model="value"
        :name
        label="Markets"
        :items
        multiple
        chips
      />
      <v-autocomplete
        v-if="ROW === 'v-autocomplete'"
        v-model="value"
        :name
        label="Country"
        :items
      />
      <v-combobox
        v-if="ROW === 'v-combobox'"
        v-model="value"
        :name
        label="Country"
        :items="items.map(({ title }) => title)"
      />
      <v-slider v-if="ROW === 'v-slider'" v-model="value" :name label="Volume" :step="5" />
      <v-switch v-if="ROW === 'v-switch'" v-model="value" :name label="Alerts" />
      <v-radio-group v-if="ROW === 'v-radio-group'" v-model="value" :name label="Plan">
        <v-radio v-for="plan in PLANS" :key="plan.value" v-bind="plan" />
      </v-radio-group>
      <v-number-input
        v-if="ROW === 'v-number-input'"
        v-model="value"
        :name
        label="Quantity"
        :min="1"
        :max="99"
      />
      <v-btn type="submit">Save</v-btn>
    </v-form>
  </v-app>
</template>
